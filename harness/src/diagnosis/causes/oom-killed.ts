import type { Explainer } from '../cause.ts';
import { killsReadAs } from '../kills.ts';
import { placeOf, restartsText } from '../wording.ts';
import { restartsReadAs } from '../restarts.ts';

const fixAt = (place: string): string =>
  `${place}: raise resources.limits.memory, or bound what the code holds, in its shutdown above all. A longer grace period will not help.`;

export const oomKilled: Explainer = (findings) => [
  ...killsReadAs('memory', findings).map(({ killed, place, ending: { spec } }) => ({
    evidence: `${killed}, out of memory${spec.memoryLimit ? ` at its limit of ${spec.memoryLimit}` : ''}.`,
    fix: fixAt(place),
  })),
  ...restartsReadAs('memory', findings).map((restarts) => ({
    evidence: `${restartsText(restarts)}, out of memory.`,
    fix: fixAt(placeOf(findings, restarts[0])),
  })),
];
