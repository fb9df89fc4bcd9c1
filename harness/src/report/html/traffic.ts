import { sliceMs } from '../../../wire/outcomes.ts';
import type { Route } from '../../../wire/routes.ts';
import type { Failed } from '../../analysis/facts.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { AxisData, RouteSeries } from './data.ts';

const order: Route[] = ['gateway', 'url', 'new', 'kept', 'aimed', 'bulk'];

/** Requests by route and by when they were sent, in at most `mostSteps` steps, so that a long run stays small. */
export function trafficOf(
  timeline: Timeline,
  failures: Failed[],
  mostSteps: number,
): Pick<AxisData, 'stepMs' | 'routes'> {
  const stepMs = sliceMs * Math.max(1, Math.ceil(timeline.endsAt / sliceMs / mostSteps));
  const stepOf = (at: number): number => Math.max(0, Math.floor(at / stepMs));
  const zeros = (): number[] => Array.from({ length: stepOf(timeline.endsAt) + 1 }, () => 0);
  const routes = new Map<Route, RouteSeries>();
  function seriesOf(route: Route): RouteSeries {
    if (!routes.has(route)) routes.set(route, { route, served: zeros(), failed: zeros(), slowestMs: zeros() });
    return routes.get(route)!;
  }
  for (const { route, at, count, maxMs } of timeline.all('served')) {
    const { served, slowestMs } = seriesOf(route);
    const step = stepOf(at);
    served[step]! += count;
    slowestMs[step] = Math.max(slowestMs[step]!, Math.round(maxMs));
  }
  for (const { route, at } of failures) seriesOf(route).failed[stepOf(at)]!++;
  return { stepMs, routes: order.flatMap((route) => routes.get(route) ?? []) };
}
