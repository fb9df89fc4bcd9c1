import type { Observable } from '../../wire/outcomes.ts';
import type { Entry } from '../timeline/entries.ts';
import type { DeletedPod, Pod } from '../timeline/pods.ts';
import { shutdownMention } from '../timeline/shutdown-log.ts';

export const observedAt = (pod: Pod, of: Observable, at: number): number | string | undefined =>
  pod.observations[of]?.findLast((observation) => observation.at <= at)?.value;

/** The first of the unbroken run of observations, up to the last, for which `holds` is true. */
function observationFrom(observations: Entry<'observation'>[] = [], holds: (value: number | string) => boolean) {
  return observations[observations.findLastIndex(({ value }) => !holds(value)) + 1];
}

/** How a port stopped accepting for good: the main one, unless another is named. */
export const closingOf = ({ observations, otherPorts }: Pod, port?: number): Entry<'observation'> | undefined =>
  observationFrom(port === undefined ? observations.port : otherPorts.get(port), (value) => value !== 'open');

export const closedAt = (pod: Pod, port?: number): number | undefined => closingOf(pod, port)?.at;

/** From when it left fresh connections unanswered. A reply that is not HTTP is still a reply. */
export const silentAt = (pod: Pod): number | undefined =>
  observationFrom(pod.observations.answer, (value) => typeof value === 'string' && value !== 'invalid')?.at;

/** When the readiness endpoint turned from a success to an error status after the deletion. */
export function unreadyAt(pod: DeletedPod): number | undefined {
  if (pod.readyAt === undefined) return undefined;
  return pod.observations.ready?.find(({ at, value }) => at >= pod.deletion.at && Number(value) >= 400)?.at;
}

/** When a container first logged a shutdown, from `from` on. A line that it also logs at work tells nothing. */
export function announcedAt({ logs, deletion }: DeletedPod, container: string, from: number): number | undefined {
  const mentions = logs.filter((log) => log.container === container && shutdownMention(log.line));
  const shapeOf = ({ line }: Entry<'log'>): string => line.replaceAll(/\d+/g, '0');
  const usual = new Set(mentions.filter(({ at }) => at < deletion.earliest - 100).map(shapeOf));
  return mentions.find((log) => log.at >= from && !usual.has(shapeOf(log)))?.at;
}
