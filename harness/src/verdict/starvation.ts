import type { Pod } from '../timeline/pods.ts';
import type { Facts, Failed } from '../analysis/facts.ts';
import { latencyPercentile } from '../analysis/requests.ts';
import { isRefusal } from '../analysis/infer-pod.ts';

const leastIdle = 0.03;
/** A pod that starves fails its readiness probes too, and takes this long to be listed again. */
const recoveryMs = 15_000;

/**
 * Tells which failures came of a node with no CPU to spare: a wait in vain on a pod that was still there, and the
 * want of a ready pod after that or after a probe's timeout. It must be asked about failures in the order of their time.
 */
export function starvation(facts: Facts): (failure: Failed, pod: Pod | undefined) => boolean {
  const seconds = facts.timeline.all('pace').filter(({ idle = 1 }) => idle < leastIdle);
  const full = new Set(seconds.map(({ at }) => Math.floor(at / 1000)));
  // A late report leaves a second with none.
  const wasFull = (at: number): boolean => [0, 1].some((later) => full.has(Math.floor(at / 1000) + later));
  const timedOut = facts.timeline
    .all('event')
    .filter(
      ({ at, reason, message }) =>
        reason === 'Unhealthy' && /deadline exceeded|timeout/i.test(message) && wasFull(at - 1000),
    );
  // The median itself is late in a run that starved throughout.
  const usualMs = latencyPercentile(facts.timeline, 0.25, 'kept') ?? Infinity;
  const overdueMs = Math.max(usualMs * 3 + 20, facts.timeline.last('load')?.slowestMs ?? 0);
  let starvedAt = -Infinity;
  return (failure, pod) => {
    const { at, ms, error } = failure;
    const recovering = at <= starvedAt + recoveryMs;
    if (error === 'timeout' || error === 'unreachable') {
      const hadClosed =
        pod?.deletion &&
        (at >= (pod.goneAt ?? Infinity) ||
          pod.observations.port?.some(
            (observation) =>
              observation.value === 'refused' && observation.at >= pod.deletion!.earliest && observation.at <= at + 100,
          ));
      const hadExited = at >= (facts.shutdownOf(pod?.id)?.main.exit?.earliest ?? Infinity);
      if (hadClosed || hadExited) return recovering && !failure.pod;
      const starved = wasFull(at) && wasFull(at + ms / 2);
      if (starved && pod) starvedAt = at + ms;
      return starved || recovering;
    }
    if (error === 'cut') {
      // A starved pod that closes resets its queue, and takes a kept connection that it has yet to read for an idle one.
      const waited = ms >= (failure.route === 'kept' ? overdueMs : 1000);
      return (recovering && ms >= 1000) || (waited && wasFull(at) && wasFull(at + ms));
    }
    const foundNoPod = error === 'no-endpoint' || (!failure.pod && isRefusal(failure));
    return foundNoPod && (recovering || timedOut.some((event) => at >= event.at - 1000 && at <= event.at + recoveryMs));
  };
}
