import type { Findings } from '../diagnosis/cause.ts';
import { diagnose, findingsOf, findingsOfAll } from '../diagnosis/index.ts';
import { toSeconds } from '../support/duration.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { coverageOf } from './coverage.ts';
import { againstExpectation } from './expectation.ts';
import { notesOf } from './notes.ts';
import { podResult } from './pods.ts';
import { countRequests } from './requests.ts';
import type { ScenarioResult } from './result.ts';

/** The verdict on a timeline, and its causes. It reads nothing else, so a stored run is judged as a live one is. */
export const judge = (timeline: Timeline): ScenarioResult => resultOfFindings(findingsOf(timeline));

/** The same for all the timelines of a run, so that a workload is not blamed for the errors of one that it calls. */
export const judgeAll = (timelines: Timeline[]): ScenarioResult[] => findingsOfAll(timelines).map(resultOfFindings);

export function resultOfFindings(findings: Findings): ScenarioResult {
  const { timeline, shutdowns, decision, firstFaultAt } = findings;
  const diagnosed = diagnose(findings).map(({ id, evidence, fix }) => ({ id, evidence, fix }));
  const { verdict, causes } = againstExpectation({ verdict: decision.verdict, causes: diagnosed }, findings);
  const requests = countRequests(findings);
  const coverage = coverageOf(findings, requests);
  const ledger = timeline.last('ledger');
  const untested = coverage.untested
    .filter(({ id }) => decision.verdict === 'pass' || id === 'workload')
    .map(({ text }) => `Not tested: ${text}`);
  return {
    name: timeline.last('run')?.name ?? '',
    workload: timeline.last('workload')?.workload,
    verdict,
    causes,
    requests,
    pods: shutdowns.filter(({ pod }) => pod.goneAt !== undefined).map((shutdown) => podResult(shutdown, findings)),
    coverage,
    ledger: ledger && { acknowledged: ledger.acknowledged, lost: ledger.lost.length, repeated: ledger.repeated.length },
    undoFailed: timeline.last('undoFailed')?.reason,
    notes: [...untested, ...notesOf(findings, causes)],
    seconds: {
      total: toSeconds(timeline.endsAt),
      faults: toSeconds(Math.max(0, (timeline.last('settled')?.at ?? timeline.endsAt) - firstFaultAt)),
    },
  };
}
