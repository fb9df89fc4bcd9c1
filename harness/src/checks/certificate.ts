import { formatSeconds } from '../support/duration.ts';
import { formatCount, plural } from '../support/text.ts';
import { loggedShutdownMs, shutdownMention } from '../timeline/shutdown-log.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { largest, smallest } from './causes/wording.ts';
import { factsOf, type Facts } from './facts.ts';
import type { Cause, CauseId, ScenarioResult } from './result.ts';
import { sightAt, unreadyAt, type Shutdown } from './shutdowns.ts';

export type RuleStatus = 'passed' | 'failed' | 'waived' | 'not observable';

export interface RuleAnswer {
  id: string;
  status: RuleStatus;
  asks: string;
  evidence: string;
}

/** What the manifests say against the rules, and the reasons for which rules are waived, by rule. */
export interface ManifestEvidence {
  findings: Map<string, string>;
  waivers: Map<string, string>;
}

interface Evidence extends ManifestEvidence {
  runs: { facts: Facts; result: ScenarioResult }[];
  /** Of pods that had served, and that no fault killed on purpose. */
  shutdowns: Shutdown[];
  cause(...ids: CauseId[]): Cause | undefined;
}

type Answer = [RuleStatus, string];

const unseen = (why: string): Answer => ['not observable', why];
const noShutdown = unseen('No shutdown was seen.');
const failedBy = (cause: Cause | undefined): Answer | undefined => cause && ['failed', cause.evidence];
const pods = ({ length }: unknown[]): string => plural(length, 'pod');
/** The time from SIGTERM for which a pod still took connections. */
const listenedMs = ({ stoppedAt, exitAt, main }: Shutdown): number => (stoppedAt ?? exitAt) - main.signalAt;

function hookRan({ shutdowns, cause }: Evidence): Answer {
  const hooked = shutdowns.filter(({ main }) => main.spec.hook);
  const failed = hooked.filter(({ main }) => main.hookFailure);
  if (failed.length > 0) return failedBy(cause('hook-failed')) ?? ['failed', `The hook failed in ${pods(failed)}.`];
  if (hooked.length === 0) return unseen('No pod with a hook was seen to stop.');
  return [
    'passed',
    `${pods(hooked)} ran on for at least ${formatSeconds(smallest(hooked.map(({ exitAt, deletedAt }) => exitAt - deletedAt)))} after deletion.`,
  ];
}

function probesApart({ runs }: Evidence): Answer {
  const outage = runs.find(({ facts }) => facts.outages.length > 0 && facts.timeline.last('end'));
  if (!outage)
    return unseen(
      'The probes are separate, but no run took the database away. Add a scenario with the fault "outage".',
    );
  const all = outage.facts.timeline.pods.all();
  const hurt = all.filter(
    ({ crashes, sights }) => crashes.length > 0 || sights.live?.some(({ value }) => Number(value) >= 400),
  );
  if (hurt.length > 0) return ['failed', `Liveness failed in ${pods(hurt)} while the database was down.`];
  return all.some(({ sights }) => sights.live)
    ? ['passed', `Liveness held in ${pods(all)} while the database was down, and none restarted.`]
    : unseen('There is no liveness endpoint to ask.');
}

function capacityHeld({ runs }: Evidence): Answer {
  const rollouts = runs.flatMap(({ facts: { timeline, workload } }) =>
    timeline
      .all('fault')
      .filter(({ name }) => name === 'rollout' && workload?.hasService && workload.type === 'Deployment')
      .map(({ at: from }) => {
        const to = timeline.all('settled').find(({ at }) => at >= from)?.at ?? Infinity;
        const lists = timeline.all('endpoints');
        // The endpoints may show an old pod's deletion a moment before the readiness that allowed it.
        const lasting = lists.filter(
          ({ at }, index) => at >= from && at <= to && (lists[index + 1]?.at ?? Infinity) - at > 500,
        );
        return smallest(lasting.map(({ ready }) => ready.length)) - workload!.replicas!;
      }),
  );
  if (rollouts.length === 0) return unseen('No Deployment behind a Service was rolled.');
  if (smallest(rollouts) < 0)
    return ['failed', `Ready pods fell ${-smallest(rollouts)} below the replicas in a rollout.`];
  return ['passed', `Ready pods never fell below the replicas in ${plural(rollouts.length, 'rollout')}.`];
}

function drained({ runs, cause }: Evidence): Answer {
  const inFlight = runs
    .flatMap(({ result }) => result.pods)
    .reduce((sum, pod) => sum + (pod.killed ? 0 : pod.inFlight), 0);
  const seen: Answer = [
    'passed',
    `${plural(inFlight, 'request')} were in flight at SIGTERM, and none was cut. A request that never ends was not tried.`,
  ];
  return (
    failedBy(cause('requests-cut', 'grace-exceeded')) ??
    (inFlight > 0 ? seen : unseen('No request was in flight at any SIGTERM. Name a slower one with --path.'))
  );
}

function handledSignal({ shutdowns, cause }: Evidence): Answer {
  const exits = shutdowns.flatMap(({ main }) => main.exit ?? []);
  const odd = exits.find(({ code }) => code !== 0 && code !== 143);
  if (odd) return failedBy(cause('signal-ignored')) ?? ['failed', `A pod exited with ${odd.code}.`];
  return exits.length > 0
    ? ['passed', `${pods(exits)} exited with 0 or 143 after SIGTERM. Kubernetes sends no SIGINT.`]
    : noShutdown;
}

function readinessFirst({ shutdowns }: Evidence): Answer {
  const turned = shutdowns.filter(({ pod }) => unreadyAt(pod) !== undefined);
  const stayed = shutdowns.filter((each) => each.pod.sights.ready && !turned.includes(each) && listenedMs(each) > 900);
  if (stayed.length > turned.length)
    return ['failed', `Readiness still succeeded in ${pods(stayed)}, for as long as they listened after SIGTERM.`];
  return turned.length > 0
    ? ['passed', `Readiness was seen to turn in ${turned.length} of ${pods(shutdowns)}, before they stopped listening.`]
    : unseen('The pods stopped listening too soon after SIGTERM to be asked.');
}

function livenessStays({ shutdowns }: Evidence): Answer {
  const failed = shutdowns.filter(({ pod, deletedAt }) =>
    pod.sights.live?.some(({ at, value }) => at >= deletedAt && Number(value) >= 400),
  );
  if (failed.length > 0) return ['failed', `Liveness answered with an error in ${pods(failed)} during the shutdown.`];
  const held = shutdowns.filter(
    ({ pod, main }) => Number(sightAt(pod, 'live', (unreadyAt(pod) ?? main.signalAt + 600) + 200)) < 400,
  );
  return held.length > 0
    ? ['passed', `Liveness still succeeded after SIGTERM in ${held.length} of ${pods(shutdowns)}, and never failed.`]
    : unseen('No liveness endpoint was seen to answer after SIGTERM.');
}

function poolLast({ runs, cause }: Evidence): Answer {
  const writes = runs.reduce((sum, { result }) => sum + (result.ledger?.acknowledged ?? 0), 0);
  const seen: Answer = [
    'passed',
    `No pod answered with an error while it drained, and all ${formatCount(writes)} acknowledged writes were read back.`,
  ];
  return (
    failedBy(cause('errors-while-draining', 'work-lost')) ??
    (writes > 0 ? seen : unseen('No scenario has a ledger, so nothing shows whether work was lost.'))
  );
}

function budgetHeld({ shutdowns, cause }: Evidence): Answer {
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

const rules: [id: string, asks: string, answer: (evidence: Evidence) => Answer][] = [
  [
    'K8S-1',
    'A grace period of 60 s, written out',
    () => ['passed', 'The manifest has terminationGracePeriodSeconds: 60.'],
  ],
  ['K8S-X2', 'Not the default grace period of 30 s', () => ['passed', 'The manifest sets a grace period of its own.']],
  ['K8S-X1', 'A preStop sleep of 10 s', hookRan],
  ['K8S-2', 'Separate probes; liveness never depends on the database', probesApart],
  ['K8S-3', 'A rolling update that never lowers capacity', capacityHeld],
  ['CFG-1', 'Requests in flight are drained, with a timeout', drained],
  ['CFG-2', 'The stop signal is handled', handledSignal],
  ['CFG-3', 'Readiness turns 503 first', readinessFirst],
  ['CFG-4', 'Liveness stays 200', livenessStays],
  ['CFG-X1', 'Readiness is one atomic state', () => unseen('Only the code can show this.')],
  ['DB-1', 'The database pool closes last', poolLast],
  ['DB-X1', 'The pool never closes before the workers end', poolLast],
  ['OBS-1', 'All phases together fit in 60 s', budgetHeld],
  [
    'OBS-2',
    'A log line at the start, and one at the end with duration_s',
    ({ shutdowns }) => inEvery(shutdowns, logsBothEnds, 'logged both lines'),
  ],
  [
    'OBS-3',
    'The gauge of the shutdown duration',
    ({ shutdowns }) => inEvery(shutdowns, ({ duration }) => duration.source === 'metric', 'had the gauge scraped'),
  ],
];

/** Answers each rule of the standard. One that was not observed is never passed. */
export function answerRules(
  runs: { timeline: Timeline; result: ScenarioResult }[],
  manifests: ManifestEvidence,
): RuleAnswer[] {
  const known = runs.map(({ timeline, result }) => ({ facts: factsOf(timeline), result }));
  const evidence: Evidence = {
    ...manifests,
    runs: known,
    shutdowns: known
      .flatMap(({ facts }) => facts.shutdowns)
      .filter(({ harmed, pod }) => !harmed && pod.readyAt !== undefined && pod.goneAt !== undefined),
    cause: (...ids) => known.flatMap(({ result }) => result.causes).find(({ id }) => ids.includes(id)),
  };
  return rules.map(([short, asks, answer]) => {
    const id = `R-SHUT-${short}`;
    // lint reports a grace period of 30 s, or none, under K8S-X2 alone.
    const lintId = short === 'K8S-1' && !manifests.findings.has(id) ? 'R-SHUT-K8S-X2' : id;
    const finding = manifests.findings.get(lintId);
    const [status, seen]: Answer = finding ? ['failed', finding] : answer(evidence);
    const waiver = status === 'failed' && (manifests.waivers.get(id) ?? manifests.waivers.get(lintId));
    return waiver
      ? { id, status: 'waived', asks, evidence: `${seen} Waived: ${waiver}` }
      : { id, status, asks, evidence: seen };
  });
}
