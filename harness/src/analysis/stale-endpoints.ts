import type { Pod } from '../timeline/pods.ts';
import type { Facts } from './facts.ts';
import { tolerances } from './tolerances.ts';

/** Pods that were long gone and still listed when the run halted. Only a stalled control plane leaves those. */
export function staleEndpoints({ timeline }: Pick<Facts, 'timeline'>): Pod[] {
  const haltedAt = timeline.last('halt')?.at ?? -Infinity;
  const listed = timeline.last('endpoints')?.ready ?? [];
  return timeline.pods
    .all()
    .filter(({ id, goneAt = Infinity }) => listed.includes(id) && haltedAt - goneAt >= tolerances.staleEndpointMs);
}
