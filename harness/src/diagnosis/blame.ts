import type { Failed } from '../analysis/facts.ts';
import { habitsOf } from '../analysis/habits.ts';
import { failedAt, type Incident } from '../analysis/incidents.ts';
import type { Analysis } from '../analysis/index.ts';
import type { Shutdown } from '../analysis/shutdowns.ts';
import { foundNoEndpoint, isWrongAnswer, wasTurnedAway } from '../analysis/turned-away.ts';
import type { Pod } from '../timeline/pods.ts';
import type { ExcuseId } from '../verdict/excuses/index.ts';
import type { Decision } from '../verdict/verdict.ts';
import { hasSome, mapSome, type Some } from '../support/lists.ts';
import { followedLostDependency } from './lost-dependency.ts';
import { withoutBacklog } from './reclassify.ts';
import { applicationBehind, stoppedTooEarly } from './sidecar-order.ts';
import { releaseGapOf } from './release-gap.ts';
import { followedNeighbourStop } from './stale-caller.ts';
import { mismatches } from './version-mismatch.ts';

/** What a failed request that counts is put down to. `container-ended` goes with the cause of that kill or crash. */
export type Blame =
  | 'release-gap'
  | 'stale-caller'
  | 'no-capacity'
  | 'container-ended'
  | 'sidecar-order'
  | 'version-mismatch'
  | 'ready-too-early'
  | 'routing-lag'
  | 'errors-while-draining'
  | 'requests-cut'
  | 'unexplained';

export interface Blamed {
  failures: Some<Failed>;
  byPod: Map<Pod, Some<Failed>>;
}

/** Every failed request, under its blame or its excuse. */
export type Blames = Partial<Record<Blame | ExcuseId, Blamed>>;

type Rule = [Blame, (incident: Incident) => boolean];

const ofStopping =
  (holds: (failure: Failed, shutdown: Shutdown) => boolean) =>
  ({ failure, shutdown }: Incident): boolean =>
    shutdown !== undefined && holds(failure, shutdown);

const metKill = (failure: Failed, { endings }: Shutdown): boolean =>
  endings.some(({ killed, exit }) => killed && exit && failedAt(failure) >= exit.earliest - 100);

/** While all its hooks sleep, nothing in the pod knows of the deletion. */
const cameInSleep = ({ at, ms }: Failed, { pod, endings }: Shutdown): boolean =>
  endings.every(({ sleptMs }) => sleptMs > 0 && at + ms < pod.deletion.earliest + sleptMs);

/** The first rule that holds for a request names its blame. */
function rulesFor(analysis: Analysis, { violations }: Decision): Rule[] {
  const crashed = new Set(violations.restarts.map(({ pod }) => pod));
  const leftEarly = new Map<Shutdown, boolean>();
  // Only a pod's first failure can show what its failures began with.
  function followedSidecar(failure: Failed, shutdown: Shutdown): boolean {
    if (!leftEarly.has(shutdown)) leftEarly.set(shutdown, stoppedTooEarly(shutdown, failure) !== undefined);
    return leftEarly.get(shutdown) === true;
  }
  return [
    ['release-gap', releaseGapOf(analysis)?.covers ?? (() => false)],
    ['no-capacity', ({ failure }) => foundNoEndpoint(failure, analysis)],
    ['container-ended', ({ phase, pod }) => phase === 'restarting' && pod !== undefined && crashed.has(pod)],
    ['container-ended', ofStopping(metKill)],
    ['stale-caller', followedNeighbourStop(analysis)],
    ['unexplained', followedLostDependency(analysis)],
    ['version-mismatch', mismatches(analysis)],
    ['unexplained', habitsOf(analysis)],
    ['ready-too-early', ({ phase }) => phase === 'starting'],
    ['routing-lag', ofStopping((failure, shutdown) => applicationBehind(shutdown, failure) !== undefined)],
    ['sidecar-order', ofStopping(followedSidecar)],
    ['routing-lag', ofStopping(wasTurnedAway)],
    ['unexplained', ofStopping(cameInSleep)],
    ['errors-while-draining', ofStopping(isWrongAnswer)],
    ['requests-cut', ({ phase }) => phase === 'stopping'],
  ];
}

export function blameFailures(analysis: Analysis, decision: Decision): Blames {
  const rules = rulesFor(analysis, decision);
  const blameOf = (incident: Incident): Blame => rules.find(([, holds]) => holds(incident))?.[0] ?? 'unexplained';
  const groups = [...withoutBacklog(Map.groupBy(decision.unexcused, blameOf)), ...decision.excused];
  return Object.fromEntries(
    groups.flatMap(([label, incidents]) => (hasSome(incidents) ? [[label, collect(incidents)]] : [])),
  );
}

function collect(incidents: Some<Incident>): Blamed {
  const byPod = new Map<Pod, Some<Failed>>();
  for (const { failure, pod } of incidents) {
    const own = pod && byPod.get(pod);
    if (own) own.push(failure);
    else if (pod) byPod.set(pod, [failure]);
  }
  return { failures: mapSome(incidents, ({ failure }) => failure), byPod };
}
