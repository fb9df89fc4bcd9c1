import type { Findings } from '../../diagnosis/cause.ts';
import type { Trend } from '../../result/regression.ts';
import type { ScenarioResult } from '../../result/result.ts';
import type { FailureGroup } from './failure-groups.ts';

/** All that the page shows of one workload in one scenario. */
export interface Shown {
  result: ScenarioResult;
  findings: Findings;
  failures: FailureGroup[];
  trend: Trend | undefined;
  anchor: string;
}
