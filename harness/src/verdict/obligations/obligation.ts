import type { Analysis } from '../../analysis/index.ts';

/** Why a run in which nothing failed is still no pass. */
export interface Shortfall {
  reason: string;
  /** What to do, when running again will not help. */
  advice?: string;
}

/** What a run must have done to earn a pass. It gives each way in which the run fell short, and false for the others. */
export type Obligation = (analysis: Analysis) => (Shortfall | string | false | undefined)[];

export const namesOf = (some: { pod: { state: { name: string } } }[]): string =>
  [...new Set(some.map(({ pod }) => pod.state.name))].join(', ');
