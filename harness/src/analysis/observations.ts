import type { Entry, Observable } from '../timeline/entries.ts';
import type { Pod } from '../timeline/pods.ts';
import { shutdownMention } from '../timeline/shutdown-log.ts';

export const observedAt = (pod: Pod, of: Observable, at: number): number | string | undefined =>
  pod.observations[of]?.findLast((observation) => observation.at <= at)?.value;

/** The first observation of the run of them, up to the last, for which `holds` is true. */
function observationFrom(
  pod: Pod,
  of: Observable,
  holds: (value: number | string) => boolean,
): Entry<'sight'> | undefined {
  const observations = pod.observations[of] ?? [];
  return observations[observations.findLastIndex(({ value }) => !holds(value)) + 1];
}

export const closedAt = (pod: Pod): number | undefined => observationFrom(pod, 'port', (value) => value !== 'open')?.at;

/** From when it left fresh connections unanswered. A reply that is not HTTP is still a reply. */
export const silentAt = (pod: Pod): number | undefined =>
  observationFrom(pod, 'answer', (value) => typeof value === 'string' && value !== 'invalid')?.at;

/** When the readiness endpoint turned from a success to an error status after the deletion. */
export function unreadyAt(pod: Pod): number | undefined {
  if (pod.readyAt === undefined) return undefined;
  return pod.observations.ready?.find(({ at, value }) => at >= pod.deletion!.at && Number(value) >= 400)?.at;
}

/** When a container first logged a shutdown, from `from` on. A line that it also logs at work tells nothing. */
export function announcedAt({ logs, deletion }: Pod, container: string, from: number): number | undefined {
  const mentions = logs.filter((log) => log.container === container && shutdownMention(log.line));
  const shapeOf = ({ line }: Entry<'log'>): string => line.replaceAll(/\d+/g, '0');
  const usual = new Set(mentions.filter(({ at }) => at < deletion!.earliest - 100).map(shapeOf));
  return mentions.find((log) => log.at >= from && !usual.has(shapeOf(log)))?.at;
}
