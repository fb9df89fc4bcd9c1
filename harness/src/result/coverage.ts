import { routes } from '../../wire/routes.ts';
import type { Analysis } from '../analysis/index.ts';
import { latencyPercentile, loadSeconds } from '../analysis/requests.ts';
import { isGraceful } from '../analysis/shutdowns.ts';
import type { Findings } from '../diagnosis/cause.ts';
import { toSeconds } from '../support/duration.ts';
import { countOf, largest, smallest } from '../support/numbers.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { isDrainProven } from '../verdict/obligations/drain.ts';
import type { Coverage, Requests, Untested } from './result.ts';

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
      workload?.hasService && accepted.length > 0 ? Math.floor(smallest(accepted) / 100) / 10 : undefined,
    p99Ms: latencyPercentile(timeline, 0.99),
  };
}

function untestedIn({ timeline, workload, shutdowns, isLoaded }: Analysis, isProven: boolean): Untested[] {
  if (!isLoaded) {
    const why = workload?.exitsOnly
      ? 'No traffic was asked for'
      : `No Service selects ${workload?.name ?? 'the workload'}`;
    return [
      { id: 'requests', text: `requests, routing and the drain. ${why}, so it was judged on its exits alone.` },
      { id: 'work', text: 'jobs that were under way at the signal. No ledger checked that they were finished.' },
    ];
  }
  const why = shutdowns.some(isGraceful)
    ? 'No request could be kept in flight through every shutdown: name a slower one with --path.'
    : 'No pod that had served was stopped gracefully.';
  const untested: Untested[] = isProven ? [] : [{ id: 'drain', text: `the drain. ${why}` }];
  for (const { name, reason } of timeline.all('portLeftOut'))
    untested.push({ id: 'port', text: `port ${name}, ${reason}.` });
  if (!timeline.last('ledger'))
    untested.push({ id: 'work', text: 'writes and background jobs. No ledger checked that they were kept.' });
  return untested;
}

/** The planned rate, or the one that was sent if that fell short by more than a tenth. */
function rateOf(timeline: Timeline, sent: number): number {
  const { rate = 0, bulkRate = 0 } = timeline.last('load') ?? {};
  const aimed = countOf(timeline.all('served').filter(({ route }) => routes[route].timing === 'back-to-back'));
  const measured = (sent - aimed) / loadSeconds(timeline);
  return measured < (rate + bulkRate) * 0.9 ? Math.round(measured) : rate + bulkRate;
}
