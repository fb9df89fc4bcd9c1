import { toSeconds } from '../support/duration.ts';
import { largest, smallest } from '../support/numbers.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { Facts } from '../analysis/facts.ts';
import { latencyPercentile, loadSeconds } from '../analysis/requests.ts';
import type { Coverage, Requests } from './result.ts';
import { isGraceful } from '../analysis/shutdowns.ts';

/** What a run covered. */
export function coverageOf({ timeline, workload, settings, shutdowns }: Facts, { sent }: Requests): Coverage {
  const load = timeline.last('load');
  const accepted = shutdowns
    .filter(isGraceful)
    .map(({ stoppedAt, main, deletedAt }) => (stoppedAt ?? main.exit?.earliest ?? deletedAt) - deletedAt);
  const traffic = workload?.hasService ?? false;
  return {
    traffic,
    request: load?.request,
    rate: rateOf(timeline, sent),
    longestGapMs: largest([0, ...timeline.all('pace').map(({ gapMs }) => gapMs)]),
    lagSeconds: toSeconds(settings.lagMs),
    survivableLagSeconds: traffic && accepted.length > 0 ? Math.floor(smallest(accepted) / 100) / 10 : undefined,
    p99Ms: latencyPercentile(timeline, 0.99),
  };
}

/** The planned rate, or the one that was sent if that fell short by more than a tenth. */
function rateOf(timeline: Timeline, sent: number): number {
  const { rate = 0, bulkRate = 0 } = timeline.last('load') ?? {};
  const measured = sent / loadSeconds(timeline);
  return measured < (rate + bulkRate) * 0.9 ? Math.round(measured) : rate + bulkRate;
}
