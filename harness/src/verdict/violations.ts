import { isCleanExit, within } from '../analysis/facts.ts';
import type { Incident } from '../analysis/incidents.ts';
import type { Analysis } from '../analysis/index.ts';
import { unsettledPods } from '../analysis/lapses.ts';
import { isOnLostNode, podsOnLostNodes } from '../analysis/lost-node.ts';
import { killsHeldUp, overlaps } from '../analysis/passed-on.ts';
import { failedProbeOf } from '../analysis/restarts.ts';
import { isGraceful, isKill, type Ending, type Shutdown } from '../analysis/shutdowns.ts';
import { staleEndpoints } from '../analysis/stale-endpoints.ts';
import { brokenLimits } from './limits.ts';
import { droppedBusyConnections } from './obligations/drain.ts';
import { closedWithinLag } from './obligations/routing.ts';

export type Violations = ReturnType<typeof violationsOf>;

/**
 * All that fails a run, beside a failed request. Each field lists what was seen, and any entry is enough.
 * `starved` are the requests that failed for want of CPU, which already keep the run from passing. So does a failure of the cluster.
 */
export function violationsOf(analysis: Analysis, starved: Incident[]) {
  const { timeline, shutdowns, restarts, badReleases } = analysis;
  const endings = shutdowns
    .filter(({ killedOnPurpose, pod }) => !killedOnPurpose && !isOnLostNode(pod))
    .flatMap((shutdown) => shutdown.endings.map((ending) => ({ shutdown, ending })));
  const [heldUp, failing] = [killsHeldUp(analysis), analysis.neighbours.flatMap((neighbour) => neighbour.failing)];
  const isOthersFault = (shutdown: Shutdown): boolean =>
    heldUp.get(shutdown)?.every((failure) => overlaps(failing, failure)) ?? false;
  // A pod that was seconds behind with its requests when it was deleted may have been killed over that backlog.
  const wasBehind = ({ pod }: Shutdown, { exit }: Ending): boolean =>
    exit?.reason !== 'OOMKilled' &&
    starved.some(
      ({ failure: { pod: id, at, ms } }) =>
        id === pod.id && at < pod.deletion.earliest && at + ms >= pod.deletion.earliest,
    );
  const hasClusterFailed = podsOnLostNodes(analysis).length > 0 || staleEndpoints(analysis).length > 0;
  return {
    kills: endings.filter(
      ({ shutdown, ending }) => ending.killed && !isOthersFault(shutdown) && !wasBehind(shutdown, ending),
    ),
    // A pod that is stopped before it was ever ready may not have set up its handler yet.
    crashesInShutdown: endings.filter(
      ({ shutdown, ending: { exit, killed } }) =>
        isGraceful(shutdown) && exit && !killed && !isCleanExit(exit, analysis),
    ),
    restarts: restarts.filter((restart) => {
      if (within(badReleases, restart.pod.createdAt) || isOnLostNode(restart.pod)) return false;
      return isKill(restart) || !isCleanExit(restart, analysis) || failedProbeOf(restart, true) !== undefined;
    }),
    unsettledPods: unsettledPods(analysis),
    closedWithinLag: closedWithinLag(analysis),
    droppedBusyConnections: droppedBusyConnections(analysis),
    stuck: timeline.all('halt').filter(({ why }) => why === 'stuck' && !hasClusterFailed),
    lostWrites: timeline.last('ledger')?.lost ?? [],
    repeatedWrites: timeline.last('ledger')?.repeated ?? [],
    brokenLimits: brokenLimits(analysis),
    failedChecks: timeline.all('check').filter(({ problem }) => problem !== undefined),
  };
}
