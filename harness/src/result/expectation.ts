import type { Findings } from '../diagnosis/cause.ts';
import { explainShortfalls } from '../diagnosis/causes/missing-evidence.ts';
import type { ScenarioResult } from './result.ts';

type Judgement = Pick<ScenarioResult, 'verdict' | 'causes'>;

/** A scenario that expects a failure passes only if it failed with that cause first. */
export function againstExpectation({ verdict, causes }: Judgement, findings: Findings): Judgement {
  const { expect } = findings.settings;
  if (!expect || verdict === 'inconclusive') return { verdict, causes };
  if (causes[0]?.id !== expect) {
    const evidence = `The scenario expects a failure with the cause ${expect}, and the run ${causes[0] ? `failed with ${causes[0].id}` : 'passed'}.`;
    const fix = 'Change `expect` in the scenario, or what it tests.';
    return { verdict: 'fail', causes: [...causes, { id: 'expectation-unmet', evidence, fix }] };
  }
  // What was not recorded could have been an earlier cause.
  const unrecorded = findings.decision.shortfalls.filter(({ obligation }) => ['evidence', 'load'].includes(obligation));
  const missing = explainShortfalls(unrecorded, findings);
  const { broken = [], own = [] } = Object.groupBy(causes, ({ id }) => (id === 'environment' ? 'broken' : 'own'));
  if (missing) return { verdict: 'inconclusive', causes: [{ id: 'missing-evidence', ...missing }, ...own] };
  return { verdict: broken.length > 0 ? 'inconclusive' : 'pass', causes: [...broken, ...own] };
}
