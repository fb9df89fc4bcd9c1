import type { Pod } from '../timeline/pods.ts';
import { within, type Facts } from './facts.ts';

/** A pod that had been ready failed its readiness probe, though nobody had deleted it. */
export interface Lapse {
  pod: Pod;
  /** For how long it had been ready. */
  afterMs: number;
}

/** Events come a little before or after the change that they explain. */
const eventSlackMs = 3000;

function lapseOf(pod: Pod, { outages, badReleases }: Facts): Lapse | undefined {
  const { readyAt = Infinity, deletion, readiness, events, crashes } = pod;
  const at = readiness.find((change) => change.at > readyAt && !change.ready)?.at ?? Infinity;
  if (at >= (deletion?.earliest ?? Infinity) || crashes.length > 0 || within([...outages, ...badReleases], at))
    return undefined;
  const probes = events.filter(
    (event) =>
      event.at > readyAt && event.at <= at + eventSlackMs && event.message.startsWith('Readiness probe failed'),
  );
  // A probe that timed out may be the fault of a busy node.
  const wasOwnAnswer = probes.length > 0 && probes.every(({ message }) => !/timeout|timed out|deadline/i.test(message));
  return wasOwnAnswer ? { pod, afterMs: at - readyAt } : undefined;
}

/**
 * New pods that counted as available, so that a rollout would stop an old pod for each, and then said that they were not
 * ready. Whether that leaves no pod at all is a race between them. One pod alone may be chance.
 */
export function unsettledPods(facts: Facts): Lapse[] {
  const { timeline, firstFaultAt, workload } = facts;
  const lapses = timeline.pods.all().flatMap((pod) => lapseOf(pod, facts) ?? []);
  if (!workload?.hasService || timeline.last('dependencyLost')) return [];
  const unsettled = lapses.filter(
    ({ pod, afterMs }) => pod.createdAt >= firstFaultAt && afterMs > (workload.minReadySeconds ?? Infinity) * 1000,
  );
  return unsettled.length >= 2 ? unsettled : [];
}
