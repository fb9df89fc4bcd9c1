import { countOf, largest, sum } from '../support/numbers.ts';
import { formatCount } from '../support/text.ts';
import type { Route } from '../timeline/entries.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { Blame, Blames } from '../diagnosis/blame.ts';
import type { Failed } from './facts.ts';
import type { Requests } from '../result/result.ts';

export const outcomeOf = ({ status, error, detail }: Failed): string =>
  String(status ?? (error === 'status' ? detail : error));

export function countRequests(timeline: Timeline, blames: Blames): Requests {
  const byStatus: Record<string, number> = {};
  for (const { status, count } of timeline.all('served')) byStatus[status] = (byStatus[status] ?? 0) + count;
  for (const failure of timeline.all('failed')) byStatus[outcomeOf(failure)] = (byStatus[outcomeOf(failure)] ?? 0) + 1;
  // A pod that also cut an older request was not closing idle connections.
  const cutters = new Set(blames['requests-cut']?.byPod.keys().map(({ id }) => id));
  const unexcused = timeline.all('raced').filter(({ pod }) => cutters.has(pod)).length;
  if (unexcused > 0) byStatus.cut = (byStatus.cut ?? 0) + unexcused;
  const count = (blame: Blame): number => blames[blame]?.failures.length ?? 0;
  const [expected, doubtful] = [count('expected') + count('readiness'), count('doubtful')];
  return {
    sent: sum(Object.values(byStatus)),
    failed: timeline.all('failed').length + unexcused - expected - doubtful,
    unsent: countOf(timeline.all('unsent')),
    byStatus,
    raced: timeline.all('raced').length - unexcused,
    expected,
    doubtful,
  };
}

/** For how long load was sent. The pacer reports each second, and as it stops. */
export const loadSeconds = (timeline: Timeline): number =>
  Math.max(0, largest(timeline.all('pace').map(({ at }) => at)) - (timeline.last('load')?.at ?? Infinity)) / 1000;

/** The commonest outcomes: `214 × 502, 3 × refused`. */
export function summarize(failures: Failed[]): string {
  const counts = new Map<string, number>();
  for (const failure of failures) counts.set(outcomeOf(failure), (counts.get(outcomeOf(failure)) ?? 0) + 1);
  return [...counts]
    .toSorted(([, one], [, other]) => other - one)
    .slice(0, 4)
    .map(([outcome, count]) => `${formatCount(count)} × ${outcome}`)
    .join(', ');
}

/** The latency that `share` of the probes' successes, or one route's, stayed within. Bulk load comes in bursts, and is left out. */
export function latencyPercentile(timeline: Timeline, share: number, route?: Route): number | undefined {
  const counts = new Map<number, number>();
  let left = 0;
  for (const entry of timeline.all('latency')) {
    if (route ? entry.route !== route : entry.route === 'bulk') continue;
    for (const [ms, count] of Object.entries(entry.counts)) {
      counts.set(Number(ms), (counts.get(Number(ms)) ?? 0) + count);
      left += count;
    }
  }
  left *= share;
  return [...counts].toSorted(([one], [other]) => one - other).find(([, count]) => (left -= count) <= 0)?.[0];
}
