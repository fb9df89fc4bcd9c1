import { routes, type Route } from '../../wire/routes.ts';
import { largest, percentile, sum } from '../support/numbers.ts';
import { formatCount } from '../support/text.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { Failed } from './facts.ts';

export function outcomeOf({ status, error, detail }: Failed): string {
  if (error === 'body') return 'wrong-body';
  return String(status ?? (error === 'status' ? detail : error));
}

/** For how long load was sent. The pacer reports each second, and as it stops. */
export const loadSeconds = (timeline: Timeline): number =>
  Math.max(0, largest(timeline.all('pace').map(({ at }) => at)) - (timeline.last('load')?.at ?? Infinity)) / 1000;

/** The outcomes, the commonest first: `214 × 502, 3 × refused`. */
export function summarize(failures: Failed[]): string {
  const counts = new Map<string, number>();
  for (const failure of failures) counts.set(outcomeOf(failure), (counts.get(outcomeOf(failure)) ?? 0) + 1);
  const sorted = [...counts].toSorted(([, one], [, other]) => other - one);
  const rest: typeof sorted = sorted.length > 5 ? [['other', sum(sorted.splice(4).map(([, count]) => count))]] : [];
  return [...sorted, ...rest].map(([outcome, count]) => `${formatCount(count)} × ${outcome}`).join(', ');
}

/** The latency that `share` of the steady probes' successes stayed within, on all routes or on some. */
export function latencyPercentile(
  timeline: Timeline,
  share: number,
  onRoute: (entry: { route: Route }) => boolean = () => true,
): number | undefined {
  const counts = new Map<number, number>();
  for (const entry of timeline.all('latency')) {
    if (routes[entry.route].timing !== 'steady' || !onRoute(entry)) continue;
    for (const [ms, count] of Object.entries(entry.counts))
      counts.set(Number(ms), (counts.get(Number(ms)) ?? 0) + count);
  }
  return percentile([...counts], share);
}
