import { formatSeconds } from '../../support/duration.ts';
import type { BrokenLimit } from '../../verdict/limits.ts';
import type { Explainer, Explanation } from '../cause.ts';

const wordings: Record<BrokenLimit['limit'], (measuredMs: number, allowedMs: number) => Explanation> = {
  shutdown: (measuredMs, allowedMs) => ({
    evidence: `The slowest shutdown took ${formatSeconds(measuredMs)}, and the limit is ${formatSeconds(allowedMs)}.`,
    fix: 'Shorten its longest phase, with smaller batches for one, and exit as soon as it is done.',
  }),
  headroom: (measuredMs, allowedMs) => ({
    evidence: `A pod exited ${formatSeconds(Math.abs(measuredMs))} ${measuredMs < 0 ? 'after' : 'before'} its deadline, and the limit asks for ${formatSeconds(allowedMs)}.`,
    fix: 'Shorten the hook or the shutdown.',
  }),
  p99: (measuredMs, allowedMs) => ({
    evidence: `The p99 latency was ${measuredMs} ms, and the limit is ${allowedMs} ms.`,
    fix: 'Warm new pods before they are ready, or add a replica.',
  }),
};

export const limitExceeded: Explainer = ({ decision }) =>
  decision.violations.brokenLimits.map(({ limit, measuredMs, allowedMs }) => wordings[limit](measuredMs, allowedMs));
