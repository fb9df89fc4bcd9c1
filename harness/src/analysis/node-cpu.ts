import type { Facts } from './facts.ts';
import { tolerances } from './tolerances.ts';

/** Gives a test of whether the node had no CPU to spare at a moment. */
export function fullSeconds({ timeline }: Facts): (at: number) => boolean {
  const reports = timeline.all('pace').filter(({ idle = 1 }) => idle < tolerances.leastIdle);
  const full = new Set(reports.map(({ at }) => Math.floor(at / 1000)));
  // A late report leaves a second with none.
  return (at) => [0, 1].some((later) => full.has(Math.floor(at / 1000) + later));
}
