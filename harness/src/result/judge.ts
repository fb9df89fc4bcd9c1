import { formatSeconds, toSeconds } from '../support/duration.ts';
import { countOf } from '../support/numbers.ts';
import { plural } from '../support/text.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { blameFailures, type Blames } from '../diagnosis/blame.ts';
import { demandCauses, ledgerCauses } from '../diagnosis/causes/demands.ts';
import { crashCauses, killCauses } from '../diagnosis/causes/kills.ts';
import { hookFailed, rolloutStuck, unhealthyAtRest, unhealthyBaseline } from '../diagnosis/causes/lifecycle.ts';
import { trafficCauses } from '../diagnosis/causes/traffic.ts';
import { coverageOf } from './coverage.ts';
import { missingEvidence } from '../verdict/evidence.ts';
import { factsOf, type Facts } from '../analysis/facts.ts';
import { countRequests, summarize } from '../analysis/requests.ts';
import { rootFirst, type Cause, type PodResult, type Requests, type ScenarioResult } from './result.ts';
import type { Shutdown } from '../analysis/shutdowns.ts';
import { observedAt, unreadyAt } from '../analysis/observations.ts';

/** The verdict on a timeline. It reads nothing else, so a stored run is judged as a live one is. */
export function judge(timeline: Timeline): ScenarioResult {
  const facts = factsOf(timeline);
  const blames = blameFailures(facts);
  const requests = countRequests(timeline, blames);
  const ledger = timeline.last('ledger');
  const { verdict, causes } = againstExpectation(weigh(facts, blames, requests), facts, requests);
  return {
    name: timeline.last('run')?.name ?? '',
    verdict,
    causes,
    requests,
    pods: facts.shutdowns.filter(({ pod }) => pod.goneAt !== undefined).map(podResult),
    coverage: coverageOf(facts, requests),
    ledger: ledger && { acknowledged: ledger.acknowledged, lost: ledger.lost.length, repeated: ledger.repeated.length },
    notes: notesOf(facts, blames, causes),
    seconds: {
      total: toSeconds(timeline.endsAt),
      faults: toSeconds(Math.max(0, (timeline.last('settled')?.at ?? timeline.endsAt) - facts.firstFaultAt)),
    },
  };
}

type Judgement = Pick<ScenarioResult, 'verdict' | 'causes'>;

function weigh(facts: Facts, blames: Blames, requests: Requests): Judgement {
  const present = (causes: (Cause | undefined)[]): Cause[] => rootFirst(causes.filter((cause) => cause !== undefined));
  const missing = present([unhealthyAtRest(blames), ...missingEvidence(facts, requests, blames)]);
  const environment = missing.filter(({ id }) => id === 'environment');
  const unhealthy = unhealthyBaseline(facts, blames);
  if (unhealthy)
    return { verdict: 'inconclusive', causes: present([unhealthy, ...crashCauses(facts), ...environment]) };
  const harm = [
    ...killCauses(facts),
    ...trafficCauses(facts, blames.resting ? { ...blames, unexplained: undefined } : blames),
  ];
  const failures = present([
    rolloutStuck(facts),
    ...harm,
    ...crashCauses(facts),
    ...ledgerCauses(facts),
    ...demandCauses(facts),
  ]);
  if (failures.length === 0) return { verdict: missing.length > 0 ? 'inconclusive' : 'pass', causes: missing };
  const hook = harm.length > 0 ? hookFailed(facts) : undefined;
  return { verdict: 'fail', causes: present([...failures, hook, ...environment]) };
}

function againstExpectation({ verdict, causes }: Judgement, facts: Facts, requests: Requests): Judgement {
  const { expect } = facts.settings;
  if (!expect || verdict === 'inconclusive') return { verdict, causes };
  if (causes[0]?.id === expect) {
    // What was missed could have been an earlier cause. Requests that failed past the lag could not.
    const missing = missingEvidence(facts, requests, {});
    if (missing.length === 0) return { verdict: 'pass', causes };
    return { verdict: 'inconclusive', causes: [...missing, ...causes.filter(({ id }) => id !== 'environment')] };
  }
  const evidence = `The scenario expects a failure with the cause ${expect}, and the run ${causes[0] ? `failed with ${causes[0].id}` : 'passed'}.`;
  return {
    verdict: 'fail',
    causes: [
      ...causes,
      { id: 'expectation-unmet', evidence, fix: 'Change `expect` in the scenario, or what it tests.' },
    ],
  };
}

function podResult({ pod, stoppedBy, endings, main, duration, deadline, exitAt }: Shutdown): PodResult {
  const killed = endings.find((ending) => ending.killed);
  return {
    name: pod.state.name,
    stoppedBy,
    killed: killed !== undefined,
    exitCode: (killed ?? main).exit?.code ?? null,
    shutdownSeconds: toSeconds(duration.ms),
    source: duration.source,
    headroomSeconds: Math.max(0, Math.round((deadline - exitAt) / 100) / 10),
    readinessTurned: unreadyAt(pod) !== undefined,
    inFlight: Number(observedAt(pod, 'inFlight', main.signalAt) ?? pod.observations.inFlight?.[0]?.value ?? 0),
  };
}

function notesOf(facts: Facts, { expected, readiness }: Blames, causes: Cause[]): string[] {
  const { timeline, workload, settings } = facts;
  const hook = causes.some(({ id }) => id === 'hook-failed') ? undefined : hookFailed(facts);
  const odd = facts.shutdowns.find(
    ({ main, killedOnPurpose }) => !killedOnPurpose && main.exit && ![0, 137, 143].includes(main.exit.code),
  );
  const eased = countOf(timeline.all('eased'));
  const span = expected && expected.failures.at(-1)!.at - expected.failures[0]!.at;
  return [
    workload && !workload.hasService && `No Service selects ${workload.name}, so it was judged on its exits alone.`,
    settings.expect &&
      causes[0]?.id === settings.expect &&
      `It failed with ${settings.expect}, as the scenario expects.`,
    expected &&
      `The harm that was done on purpose cost ${plural(expected.failures.length, 'request')} over ${formatSeconds(span!)} (${summarize(expected.failures)}).`,
    readiness &&
      'The load went to the readiness endpoint, whose errors during a shutdown are right and did not count. Name a real request with --path.',
    eased > 0 &&
      `The rate was eased by ${plural(eased, 'probe')} while replies were overdue. A rate that is given with --rate is never eased.`,
    hook && `${hook.evidence} No failed request or kill was put down to it.`,
    odd && `${odd.pod.state.name} exited with ${odd.main.exit!.code}, where a clean shutdown gives 0 or 143.`,
    ...timeline.all('note').map(({ text }) => text),
  ].filter((note) => typeof note === 'string');
}
