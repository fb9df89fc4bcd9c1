import { routes } from '../../wire/routes.ts';
import { latencyPercentile, loadSeconds } from '../analysis/requests.ts';
import { isGraceful } from '../analysis/shutdowns.ts';
import type { Findings } from '../diagnosis/cause.ts';
import { toSeconds } from '../support/duration.ts';
import { countOf, largest, smallest } from '../support/numbers.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { isDrainProven } from '../verdict/obligations/drain.ts';
import { hasGateway } from '../verdict/obligations/routing.ts';
import type { Coverage, Requests } from './result.ts';
import { untestedIn } from './untested.ts';

/** What a run covered. */
export function coverageOf(analysis: Findings, { sent }: Requests): Coverage {
  const { timeline, workload, settings, shutdowns, load, isLoaded } = analysis;
  const accepted = shutdowns
    .filter(isGraceful)
    .map(({ stoppedAt, main, deletedAt }) => (stoppedAt ?? main.exit?.earliest ?? deletedAt) - deletedAt);
  const { unexcused, violations } = analysis.decision;
  const lostWork = violations.kills.length > 0 || unexcused.some(({ shutdown }) => shutdown);
  const isProven = isDrainProven(analysis) && !lostWork;
  return {
    traffic: isLoaded,
    drain: isProven ? 'proven' : 'untested',
    ports: load?.ports.map(({ name }) => name) ?? [],
    untested: untestedIn(analysis, isProven),
    request: load?.request,
    rate: rateOf(timeline, sent),
    longestGapMs: largest([0, ...timeline.all('pace').map(({ gapMs }) => gapMs)]),
    lagSeconds: toSeconds(settings.lagMs),
    survivableLagSeconds:
      workload?.hasService && hasGateway(analysis) && accepted.length > 0
        ? Math.floor(smallest(accepted) / 100) / 10
        : undefined,
    p99Ms: latencyPercentile(timeline, 0.99),
  };
}

/** The planned rate, or the one that was sent if that fell short by more than a tenth. */
function rateOf(timeline: Timeline, sent: number): number {
  const { rate = 0, bulkRate = 0 } = timeline.last('load') ?? {};
  const aimed = countOf(timeline.all('served').filter(({ route }) => routes[route].timing === 'back-to-back'));
  const measured = (sent - aimed) / loadSeconds(timeline);
  return measured < (rate + bulkRate) * 0.9 ? Math.round(measured) : rate + bulkRate;
}
