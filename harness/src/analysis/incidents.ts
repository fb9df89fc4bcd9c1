import type { Pod } from '../timeline/pods.ts';
import type { Facts, Failed } from './facts.ts';
import { isRefusal, podFinder } from './infer-pod.ts';
import { observedAt } from './observations.ts';
import { oddStatuses } from './odd-statuses.ts';
import type { Shutdown } from './shutdowns.ts';
import { tolerances } from './tolerances.ts';

/** What the pod was doing. `baseline` is before any fault, and `resting` after the last has settled. */
export type Phase = 'baseline' | 'starting' | 'stopping' | 'restarting' | 'steady' | 'resting';

/** A failed request, with the pod that it met. */
export interface Incident {
  failure: Failed;
  pod: Pod | undefined;
  phase: Phase;
  /** Set when the pod was stopping. */
  shutdown: Shutdown | undefined;
}

/** A connection that is never taken up failed when it was tried, however long the client then waits. */
export const failedAt = ({ at, ms, error }: Failed): number => (error === 'unreachable' ? at : at + ms);

const spelling = ({ route, pod, error, status, detail }: Failed): string => [route, pod, error, status, detail].join();

const inOrder = (one: Failed, other: Failed): number =>
  one.at - other.at || one.ms - other.ms || spelling(one).localeCompare(spelling(other), 'en');

/** The kubelet may hear of a deletion before the watch does, and a forced kill comes first. */
function disturbedFrom({ pod, deletedAt, killedOnPurpose }: Shutdown): number {
  if (killedOnPurpose) return deletedAt - tolerances.killLeadMs;
  return Math.min(deletedAt - tolerances.watchMs, pod.deletion.earliest);
}

/** Every failed request, in the order that they were sent, however they arrived. */
export function incidentsOf(facts: Facts): Incident[] {
  const failures = facts.timeline.all('failed').concat(oddStatuses(facts)).sort(inOrder);
  const podOf = podFinder(facts, failures);
  const warmingUntil = new Map<Pod, number>();

  function isWarming(failure: Failed, pod: Pod): boolean {
    if (pod.createdAt < facts.firstFaultAt) return false;
    const hadOpened = pod.observations.port?.some(({ at, value }) => value === 'open' && at <= failure.at);
    if (isRefusal(failure) && !hadOpened && observedAt(pod, 'port', failure.at) !== undefined) return true;
    // At a low rate its first requests are far apart, so it is warming at least until its first success.
    const until =
      warmingUntil.get(pod) ??
      Math.max((pod.readyAt ?? pod.createdAt) + tolerances.warmingGapMs, pod.firstServedAt ?? Infinity);
    if (failure.at > until || failedAt(failure) >= (pod.deletion?.at ?? Infinity)) return false;
    warmingUntil.set(pod, Math.max(until, failure.at + tolerances.warmingGapMs));
    return true;
  }

  function phaseOf(failure: Failed, pod: Pod | undefined, shutdown: Shutdown | undefined): Phase {
    const { at, ms } = failure;
    if (at + ms < facts.firstFaultAt) return 'baseline';
    if (!pod) return 'steady';
    if (isWarming(failure, pod)) return 'starting';
    if (shutdown) return 'stopping';
    const restarted = facts.restarts.some(
      (restart) =>
        restart.pod === pod && at + ms >= restart.finishedAt && at <= restart.finishedAt + tolerances.restartMs,
    );
    return restarted ? 'restarting' : at > facts.restsFrom ? 'resting' : 'steady';
  }

  return failures.map((failure) => {
    const pod = podOf(failure);
    const later = facts.shutdownOf(pod?.id);
    const shutdown = later && failure.at + failure.ms >= disturbedFrom(later) ? later : undefined;
    const phase = phaseOf(failure, pod, shutdown);
    return { failure, pod, phase, shutdown: phase === 'stopping' ? shutdown : undefined };
  });
}
