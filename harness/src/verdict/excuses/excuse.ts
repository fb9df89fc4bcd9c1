import type { Incident } from '../../analysis/incidents.ts';
import type { Analysis } from '../../analysis/index.ts';

/** A reason why a failed request does not fail the run. */
export interface Excuse<Id extends string = string> {
  id: Id;
  /** `none`: the run may still pass. `inconclusive`: the request proves nothing, and nor does the run. */
  effect: 'none' | 'inconclusive';
  /** Completes "N requests failed …". */
  because: string;
  /** What to do about an inconclusive run, when running again will not help. */
  advice?: string;
  /** Gives the test of one run's incidents, which is asked in the order of their time. */
  covers(analysis: Analysis): (incident: Incident) => boolean;
}
