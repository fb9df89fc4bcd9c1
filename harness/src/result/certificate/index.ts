import type { Timeline } from '../../timeline/timeline.ts';
import {
  budgetHeld,
  capacityHeld,
  drained,
  gaugeScraped,
  handledSignal,
  hookRan,
  livenessStays,
  loggedBothEnds,
  poolLast,
  probesApart,
  readinessFirst,
  type Answer,
  type Evidence,
} from './rules.ts';
import { factsOf } from '../../analysis/facts.ts';
import { nameOf } from '../../analysis/neighbours.ts';
import type { ScenarioResult } from '../result.ts';
import { isGraceful } from '../../analysis/shutdowns.ts';

export type RuleStatus = Answer[0] | 'waived';

export interface RuleAnswer {
  id: string;
  status: RuleStatus;
  asks: string;
  evidence: string;
}

/** What a workload's manifests say against the rules, and the reasons for which rules are waived, by rule. */
export interface ManifestEvidence {
  findings: Map<string, string>;
  waivers: Map<string, string>;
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
  ['CFG-X1', 'Readiness is one atomic state', () => ['not observable', 'Only the code can show this.']],
  ['DB-1', 'The database pool closes last', poolLast],
  ['DB-X1', 'The pool never closes before the workers end', poolLast],
  ['OBS-1', 'All phases together fit in 60 s', budgetHeld],
  ['OBS-2', 'A log line at the start, and one at the end with duration_s', loggedBothEnds],
  ['OBS-3', 'The gauge of the shutdown duration', gaugeScraped],
];

type Run = { timeline: Timeline; result: ScenarioResult };

const worstFirst: RuleStatus[] = ['failed', 'waived', 'not observable', 'passed'];

/** Answers each rule of the standard. Each workload answers for itself, with its own waivers, and the worst answer counts. */
export function answerRules(runs: Run[], manifestsOf: (workload: string) => ManifestEvidence): RuleAnswer[] {
  const workloads = Map.groupBy(runs, nameOf);
  if (workloads.size < 2) return answersOf(runs, manifestsOf([...workloads.keys()].join()));
  const answers = [...workloads].flatMap(([name, own]) =>
    answersOf(own, manifestsOf(name)).map((answer) => ({ ...answer, evidence: `${name}: ${answer.evidence}` })),
  );
  return Map.groupBy(answers, ({ id }) => id)
    .values()
    .map((ofRule) =>
      ofRule.reduce((worst, answer) => {
        if (answer.status === worst.status) return { ...worst, evidence: `${worst.evidence} ${answer.evidence}` };
        return worstFirst.indexOf(answer.status) < worstFirst.indexOf(worst.status) ? answer : worst;
      }),
    )
    .toArray();
}

/** The answers of one workload. A rule that was not observed is never passed. */
function answersOf(runs: Run[], manifests: ManifestEvidence): RuleAnswer[] {
  const known = runs.map(({ timeline, result }) => ({ facts: factsOf(timeline), result }));
  const ofRelease = known.filter(({ facts }) =>
    facts.timeline.pods.all().every(({ state }) => state.version !== 'old'),
  );
  const evidence: Evidence = {
    runs: ofRelease,
    rolled: known.map(({ facts }) => facts),
    shutdowns: known
      .flatMap(({ facts }) => facts.shutdowns)
      .filter(
        (shutdown) => isGraceful(shutdown) && shutdown.pod.goneAt !== undefined && shutdown.pod.state.version !== 'old',
      ),
    cause: (...ids) => ofRelease.flatMap(({ result }) => result.causes).find(({ id }) => ids.includes(id)),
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
