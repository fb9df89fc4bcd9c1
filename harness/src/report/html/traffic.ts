import { sliceMs } from '../../../wire/outcomes.ts';
import type { Route } from '../../../wire/routes.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { RouteSeries, Section } from './data.ts';
import type { FailureGroup } from './failure-groups.ts';
import { routeMeanings } from './legend.ts';

/**
 * Requests by when they were sent, in at most `mostSteps` steps, so that a long run stays small. Each route has its own
 * series, unless they are `merged`.
 */
export function trafficOf(
  timeline: Timeline,
  groups: Pick<FailureGroup, 'route' | 'failures'>[],
  mostSteps: number,
  merged = false,
): Pick<Section, 'stepMs' | 'routes'> {
  const stepMs = sliceMs * Math.max(1, Math.ceil(timeline.endsAt / sliceMs / mostSteps));
  const stepOf = (at: number): number => Math.max(0, Math.floor(at / stepMs));
  const zeros = (): number[] => Array.from({ length: stepOf(timeline.endsAt) + 1 }, () => 0);
  const all = new Map<string, RouteSeries>();
  function seriesOf(taken: Route): RouteSeries {
    const route = merged ? 'all routes' : taken;
    const series = all.get(route) ?? { route, served: zeros(), failed: zeros(), slowestMs: zeros() };
    all.set(route, series);
    return series;
  }
  for (const { route, at, count, maxMs } of timeline.all('served')) {
    const { served, slowestMs } = seriesOf(route);
    const step = stepOf(at);
    served[step] = (served[step] ?? 0) + count;
    slowestMs[step] = Math.max(slowestMs[step] ?? 0, Math.round(maxMs));
  }
  for (const { route, failures } of groups) {
    const { failed } = seriesOf(route);
    for (const { at } of failures) failed[stepOf(at)] = (failed[stepOf(at)] ?? 0) + 1;
  }
  return { stepMs, routes: Object.keys(routeMeanings).flatMap((route) => all.get(route) ?? []) };
}
