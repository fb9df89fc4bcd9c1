import { keepsConnections } from '../../../wire/routes.ts';
import type { Incident } from '../../analysis/incidents.ts';
import type { Analysis } from '../../analysis/index.ts';
import { isRefusal } from '../../analysis/infer-pod.ts';
import { fullSeconds } from '../../analysis/node-cpu.ts';
import { closedAt } from '../../analysis/observations.ts';
import { latencyPercentile } from '../../analysis/requests.ts';
import { awakeMs } from '../../analysis/reuse.ts';
import { tolerances } from '../../analysis/tolerances.ts';
import { foundNoEndpoint } from '../../analysis/turned-away.ts';
import { largest } from '../../support/numbers.ts';
import type { Excuse } from './excuse.ts';

/**
 * When the node has no CPU to spare, these may not be the service's fault: a wait in vain on a pod that was still there,
 * the cut of a request that was overdue, crossed a close or met a backlog, and the want of a ready pod after a timeout.
 */
export const starvedNode: Excuse<'starved-node'> = {
  id: 'starved-node',
  effect: 'inconclusive',
  because: 'while the node had no CPU to spare',
  covers(analysis) {
    const { timeline, load } = analysis;
    const { recoveryMs, overdueFactor } = tolerances;
    const wasFull = fullSeconds(analysis);
    const probeTimeouts = timeline
      .all('event')
      .filter(
        ({ at, reason, message }) =>
          reason === 'Unhealthy' && /deadline exceeded|timeout/i.test(message) && wasFull(at - 1000),
      );
    // The median itself is late in a run that starved throughout.
    const usualMs = latencyPercentile(timeline, 0.25, keepsConnections) ?? Infinity;
    const overdueMs = Math.max(usualMs * overdueFactor + tolerances.overdueMs, load?.slowestMs ?? 0);
    // A service that queues as long with CPU to spare does so by itself. The queue that a request meets formed before it.
    const unstarved = Iterator.from(timeline.all('served')).filter(
      ({ at, maxMs }) => ![at - maxMs, at, at + maxMs].some(wasFull),
    );
    const queuedMs = Math.max(tolerances.queuedMs, largest(unstarved.map(({ maxMs }) => maxMs)));
    const wasBehind = backlogs(analysis, queuedMs);
    let starvedAt = -Infinity;

    return (incident) => {
      const { failure, pod } = incident;
      const { at, ms, error } = failure;
      const recovering = at <= starvedAt + recoveryMs;
      if (error === 'timeout' || error === 'unreachable') {
        if (hadStopped(incident, analysis)) return recovering && !failure.pod;
        const starved = wasFull(at) && wasFull(at + ms / 2);
        if (starved && pod) starvedAt = at + ms;
        return starved || recovering;
      }
      // A pod that is far behind runs out of connections, and turns the next ones away.
      const isShed = (error === 'cut' || error === 'refused') && incident.phase === 'steady';
      if (isShed && pod && wasFull(at) && wasBehind(pod.id, at)) return true;
      // A connection that finds the accept queue full is tried again, and by then the port may have closed.
      if (error === 'refused' && failure.pod)
        return ms >= queuedMs && !hadStopped(incident, analysis) && wasFull(at) && wasFull(at + ms);
      // A caller gives up on a dependency that starves, and answers with an error of its own.
      if (error === 'status' && analysis.neighbours.length > 0)
        return ms >= queuedMs && wasFull(at) && wasFull(at + ms / 2);
      const hadNoPodToRetry = failure.retry === 'not-sent' && foundNoEndpoint(failure, analysis);
      if (error === 'cut' && !hadNoPodToRetry) {
        // A starved pod that closes resets its queue, and takes a kept connection that it has yet to read for an idle one.
        const waited = ms >= (keepsConnections(failure) ? overdueMs : queuedMs) || crossedLateClose(incident);
        return (
          (recovering && (ms >= queuedMs || failure.retry === 'failed')) || (waited && wasFull(at) && wasFull(at + ms))
        );
      }
      const foundNoPod = error === 'no-endpoint' || hadNoPodToRetry || (!failure.pod && isRefusal(failure));
      // A pod cannot recover while the node stays full.
      if (foundNoPod && recovering && wasFull(at)) starvedAt = Math.max(starvedAt, at);
      return (
        foundNoPod &&
        (recovering || probeTimeouts.some((event) => at >= event.at - 1000 && at <= event.at + recoveryMs))
      );
    };
  },
};

/** Gives a test of whether a pod was then working on a request that took it `queuedMs` or longer. */
function backlogs({ timeline }: Analysis, queuedMs: number): (pod: string, at: number) => boolean {
  const slow = Map.groupBy(
    timeline.all('served').filter(({ maxMs }) => maxMs >= queuedMs),
    ({ pod }) => pod,
  );
  return (pod, at) => slow.get(pod)?.some((slice) => slice.at <= at && at <= slice.at + slice.maxMs) ?? false;
}

/** A closed server that hangs up after each reply does so late when it starves, and reads the next request meanwhile. */
function crossedLateClose({ failure, shutdown }: Incident): boolean {
  const { at, port, reuse, retry } = failure;
  if (!shutdown || !reuse || reuse.unread || retry !== 'succeeded') return false;
  // The port closed at some time between two polls.
  const closedFrom = (closedAt(shutdown.pod, port) ?? Infinity) - tolerances.portPollMs;
  return at >= closedFrom && awakeMs(failure) < reuse.usualMs;
}

/** The pod had closed its port or exited, so no CPU would have got the request an answer. */
function hadStopped({ failure: { at }, pod }: Incident, { shutdownOf }: Analysis): boolean {
  if (!pod?.deletion) return false;
  const { earliest } = pod.deletion;
  const hadClosed = pod.observations.port?.some(
    (seen) => seen.value === 'refused' && seen.at >= earliest && seen.at <= at + tolerances.portPollMs,
  );
  return (
    hadClosed === true || at >= Math.min(pod.goneAt ?? Infinity, shutdownOf(pod.id)?.main.exit?.earliest ?? Infinity)
  );
}
