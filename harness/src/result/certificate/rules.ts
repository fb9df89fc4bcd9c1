import { formatSeconds } from '../../support/duration.ts';
import { largest, smallest, sum } from '../../support/numbers.ts';
import { formatCount, plural } from '../../support/text.ts';
import { loggedShutdownMs, shutdownMention } from '../../timeline/shutdown-log.ts';
import { within, type Facts } from '../../analysis/facts.ts';
import type { Cause, CauseId, ScenarioResult } from '../result.ts';
import { isGraceful, type Shutdown } from '../../analysis/shutdowns.ts';
import { observedAt, unreadyAt } from '../../analysis/observations.ts';

/** What the runs of a certification showed. */
export interface Evidence {
  /** Those in which every pod was one of the release. */
  runs: { facts: Facts; result: ScenarioResult }[];
  /** Every run, for how the rollouts themselves went. */
  rolled: Facts[];
  /** Of the release's pods that had served, and that no fault killed on purpose. */
  shutdowns: Shutdown[];
  cause(this: void, ...ids: CauseId[]): Cause | undefined;
}

export type Answer = ['passed' | 'failed' | 'not observable', string];

const unseen = (why: string): Answer => ['not observable', why];
const noShutdown = unseen('No shutdown was seen.');
const failedBy = (cause: Cause | undefined): Answer | undefined => cause && ['failed', cause.evidence];
const pods = ({ length }: unknown[]): string => plural(length, 'pod');
/** The time from SIGTERM for which a pod still took connections. */
const listenedMs = ({ stoppedAt, exitAt, main }: Shutdown): number => (stoppedAt ?? exitAt) - main.signalAt;

export function hookRan({ shutdowns, cause }: Evidence): Answer {
  const hooked = shutdowns.filter(({ main }) => main.spec.hook);
  const failed = hooked.filter(({ main }) => main.hookFailure);
  if (failed.length > 0) return failedBy(cause('hook-failed')) ?? ['failed', `The hook failed in ${pods(failed)}.`];
  // The event of a failed hook can be dropped.
  const early = hooked.filter(({ main }) => main.spec.hook?.seconds && main.sleptMs === 0);
  if (early.length > 0) return ['failed', `${pods(early)} stopped before the sleep could have ended.`];
  if (hooked.length === 0) return unseen('No pod with a hook was seen to stop.');
  return [
    'passed',
    `${pods(hooked)} ran on for at least ${formatSeconds(smallest(hooked.map(({ exitAt, deletedAt }) => exitAt - deletedAt)))} after deletion.`,
  ];
}

export function probesApart({ runs }: Evidence): Answer {
  const outages = runs
    .map(({ facts }) => facts)
    .filter(({ outages, timeline }) => outages.length > 0 && timeline.last('end'));
  if (outages.length === 0)
    return unseen(
      'The probes are separate, but no run took the database away. Add a scenario with the fault "outage".',
    );
  const asked = outages.flatMap((facts) =>
    facts.timeline.pods.all().map((pod) => ({
      restarted: pod.crashes.some(({ finishedAt }) => within(facts.outages, finishedAt + 1000, 1000)),
      answers: facts.outages
        .filter(({ from }) => from < (pod.deletion?.at ?? Infinity))
        .flatMap((span) => [
          observedAt(pod, 'live', span.from) ?? [],
          (pod.observations.live ?? []).filter(({ at }) => within([span], at)).map(({ value }) => value),
        ])
        .flat(),
    })),
  );
  const hurt = asked.filter(({ restarted, answers }) => restarted || answers.some((value) => Number(value) >= 400));
  if (hurt.length > 0) return ['failed', `Liveness failed in ${pods(hurt)} while the database was down.`];
  const heard = asked.filter(({ answers }) => answers.length > 0);
  if (heard.length === 0) return unseen('There is no liveness endpoint to ask.');
  return heard.every(({ answers }) => answers.every((value) => typeof value === 'number'))
    ? ['passed', `Liveness held in ${pods(heard)} while the database was down, and none restarted.`]
    : unseen('Liveness went unanswered at times while the database was down, though no pod restarted.');
}

export function capacityHeld({ rolled }: Evidence): Answer {
  const rollouts = rolled.flatMap(({ timeline, workload }) =>
    timeline
      .all('fault')
      .filter(
        ({ type, elsewhere }) =>
          (type === 'rollout' || type === 'upgrade') &&
          !elsewhere &&
          workload?.hasService &&
          workload.type === 'Deployment',
      )
      .map(({ at: from }) => {
        const to = timeline.all('settled').find(({ at }) => at > from)?.at ?? Infinity;
        const lists = timeline.all('endpoints');
        // The endpoints may show an old pod's deletion a moment before the readiness that allowed it.
        const lasting = lists.filter(
          ({ at }, index) => at >= from && at <= to && (lists[index + 1]?.at ?? Infinity) - at > 500,
        );
        return smallest(lasting.map(({ ready }) => ready.length)) - (workload?.replicas ?? Number.NaN);
      })
      .filter(Number.isFinite),
  );
  if (rollouts.length === 0) return unseen('No Deployment behind a Service was rolled.');
  if (smallest(rollouts) < 0)
    return ['failed', `Ready pods fell ${-smallest(rollouts)} below the replicas in a rollout.`];
  return ['passed', `Ready pods never fell below the replicas in ${plural(rollouts.length, 'rollout')}.`];
}

export function drained({ runs, cause }: Evidence): Answer {
  const results = runs
    .filter(({ facts }) => facts.isLoaded && facts.shutdowns.some(isGraceful))
    .map(({ result }) => result);
  const failed = failedBy(cause('requests-cut', 'grace-exceeded'));
  if (failed) return failed;
  if (runs.some(({ result }) => result.requests.failed + result.requests.doubtful > 0))
    return unseen('Requests failed for another reason, which could hide a cut.');
  if (results.length === 0 || results.some(({ coverage }) => coverage.drain !== 'proven'))
    return unseen('Not every shutdown met a request in flight. Name a slower one with --path.');
  const raced = sum(results.map(({ requests }) => requests.raced));
  const cuts =
    raced > 0
      ? `${plural(raced, 'request')} met the closing of an idle connection and succeeded on a new one, and no other was cut.`
      : 'None was cut.';
  return [
    'passed',
    `Each shutdown finished the requests that were in flight. ${cuts} A request that never ends was not tried.`,
  ];
}

export function handledSignal({ shutdowns, cause }: Evidence): Answer {
  const exits = shutdowns.flatMap(({ main }) => main.exit ?? []);
  const odd = exits.find(({ code }) => code !== 0 && code !== 143);
  if (odd) return failedBy(cause('signal-ignored')) ?? ['failed', `A pod exited with ${odd.code}.`];
  if (exits.length < shutdowns.length) return unseen('The exit code of a pod was not seen.');
  return exits.length > 0
    ? ['passed', `${pods(exits)} exited with 0 or 143 after SIGTERM. Kubernetes sends no SIGINT.`]
    : noShutdown;
}

export function readinessFirst({ shutdowns }: Evidence): Answer {
  const turned = shutdowns.filter(({ pod }) => unreadyAt(pod) !== undefined);
  const stayed = shutdowns.filter(
    (each) => each.pod.observations.ready && !turned.includes(each) && listenedMs(each) > 900,
  );
  if (stayed.length > turned.length)
    return ['failed', `Readiness still succeeded in ${pods(stayed)}, for as long as they listened after SIGTERM.`];
  return turned.length > 0
    ? ['passed', `Readiness was seen to turn in ${turned.length} of ${pods(shutdowns)}, before they stopped listening.`]
    : unseen('The pods stopped listening too soon after SIGTERM to be asked.');
}

export function livenessStays({ shutdowns }: Evidence): Answer {
  const failed = shutdowns.filter(({ pod, deletedAt }) =>
    pod.observations.live?.some(({ at, value }) => at >= deletedAt && Number(value) >= 400),
  );
  if (failed.length > 0) return ['failed', `Liveness answered with an error in ${pods(failed)} during the shutdown.`];
  const held = shutdowns.filter(
    ({ pod, main }) => Number(observedAt(pod, 'live', (unreadyAt(pod) ?? main.signalAt + 600) + 200)) < 400,
  );
  return held.length > 0
    ? ['passed', `Liveness still succeeded after SIGTERM in ${held.length} of ${pods(shutdowns)}, and never failed.`]
    : unseen('No liveness endpoint was seen to answer after SIGTERM.');
}

export function poolLast({ runs, cause }: Evidence): Answer {
  // After a gap, some writes may never have been read.
  const writes = sum(
    runs.filter(({ facts }) => !facts.timeline.last('gap')).map(({ result }) => result.ledger?.acknowledged ?? 0),
  );
  const seen: Answer = [
    'passed',
    `No pod answered with an error while it drained, and all ${formatCount(writes)} acknowledged writes were read back.`,
  ];
  return (
    failedBy(cause('errors-while-draining', 'work-lost')) ??
    (writes > 0 ? seen : unseen('No ledger was read in full, so nothing shows whether work was lost.'))
  );
}

export function budgetHeld({ shutdowns, cause }: Evidence): Answer {
  if (shutdowns.length === 0) return noShutdown;
  const longest = largest(shutdowns.map(({ exitAt, deletedAt }) => exitAt - deletedAt));
  return (
    failedBy(cause('grace-exceeded', 'signal-ignored')) ?? [
      longest <= 60_000 ? 'passed' : 'failed',
      `The longest time from deletion to exit was ${formatSeconds(longest)}.`,
    ]
  );
}

/** Passed when every pod showed it. When only some did, the others may merely have been missed. */
function inEvery(shutdowns: Shutdown[], shows: (shutdown: Shutdown) => boolean, what: string): Answer {
  if (shutdowns.length === 0) return noShutdown;
  const { length } = shutdowns.filter(shows);
  return [
    length === shutdowns.length ? 'passed' : length === 0 ? 'failed' : 'not observable',
    `${length} of ${pods(shutdowns)} ${what}.`,
  ];
}

function logsBothEnds({ pod, deletedAt }: Shutdown): boolean {
  const lines = pod.logs
    .filter(({ at, line }) => at >= deletedAt - 100 && shutdownMention(line))
    .map(({ line }) => line);
  return lines.findLastIndex((line) => loggedShutdownMs(line) !== undefined) > 0;
}

export const loggedBothEnds = ({ shutdowns }: Evidence): Answer =>
  inEvery(shutdowns, logsBothEnds, 'logged both lines');

export const gaugeScraped = ({ shutdowns }: Evidence): Answer =>
  inEvery(shutdowns, ({ duration }) => duration.source === 'metric', 'had the gauge scraped');
