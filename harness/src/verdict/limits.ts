import type { Analysis } from '../analysis/index.ts';
import { latencyPercentile } from '../analysis/requests.ts';
import { largest, smallest } from '../support/numbers.ts';

export interface BrokenLimit {
  limit: 'shutdown' | 'headroom' | 'p99';
  allowedMs: number;
  measuredMs: number;
}

/** The limits of the scenario that the run broke. */
export function brokenLimits({ timeline, settings, shutdowns }: Analysis): BrokenLimit[] {
  const { shutdownMs = Infinity, headroomMs = -Infinity, p99Ms = Infinity } = settings.limits;
  const seen = shutdowns.filter(
    ({ killedOnPurpose, endings }) => !killedOnPurpose && endings.every(({ exit }) => exit),
  );
  const slowest = largest(seen.map(({ duration }) => duration.atLeastMs ?? 0));
  const tightest = smallest(seen.map(({ deadline, exitAt }) => deadline - exitAt));
  const p99 = p99Ms < Infinity ? (latencyPercentile(timeline, 0.99) ?? 0) : 0;
  const broken: BrokenLimit[] = [];
  if (slowest > shutdownMs) broken.push({ limit: 'shutdown', allowedMs: shutdownMs, measuredMs: slowest });
  if (tightest < headroomMs) broken.push({ limit: 'headroom', allowedMs: headroomMs, measuredMs: tightest });
  if (p99 > p99Ms) broken.push({ limit: 'p99', allowedMs: p99Ms, measuredMs: p99 });
  return broken;
}
