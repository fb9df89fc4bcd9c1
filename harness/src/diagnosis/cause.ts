import type { Analysis } from '../analysis/index.ts';
import type { Change } from '../manifests/edit/change.ts';
import type { Decision } from '../verdict/verdict.ts';
import type { Blames } from './blame.ts';

/** All that a cause is worked out from. The verdict in it is final. */
export interface Findings extends Analysis {
  decision: Decision;
  blames: Blames;
}

export interface Cure {
  fix: string;
  /** The parts of the fix that `tune` can carry out. */
  changes?: Change[];
}

export interface Explanation extends Cure {
  evidence: string;
}

/** Gives what the run showed of one cause, or nothing. */
export type Explainer = (findings: Findings) => Explanation | Explanation[] | undefined;
