import { sum } from '../../../support/numbers.ts';
import type { RouteSeries } from '../data.ts';
import type { View } from './dom.ts';

const bucketPixels = 5;

export interface Bucket {
  from: number;
  to: number;
  served: number;
  failed: number;
  slowestMs: number;
}

/** A route's steps in view, merged until each is wide enough to see. */
export function bucketsOf({ served, failed, slowestMs }: RouteSeries, stepMs: number, view: View): Bucket[] {
  const steps = Math.max(1, Math.ceil((((view.to - view.from) / view.width) * bucketPixels) / stepMs));
  const buckets: Bucket[] = [];
  const end = Math.min(served.length, view.to / stepMs + steps);
  for (let first = Math.max(0, Math.floor(view.from / stepMs / steps) - 1) * steps; first < end; first += steps) {
    const part = (values: number[]): number[] => values.slice(first, first + steps);
    buckets.push({
      from: first * stepMs,
      to: (first + steps) * stepMs,
      served: sum(part(served)),
      failed: sum(part(failed)),
      slowestMs: Math.max(...part(slowestMs)),
    });
  }
  return buckets;
}
