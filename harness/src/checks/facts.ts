import type { Entry, Settings, WorkloadFacts } from '../timeline/entries.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { shutdownsOf, type Shutdown } from './shutdowns.ts';

export type Failed = Entry<'failed'>;

export interface Span {
  from: number;
  to: number;
}

/** What several checks need to know of a timeline, worked out once. */
export interface Facts {
  timeline: Timeline;
  workload: WorkloadFacts | undefined;
  settings: Settings;
  /** Infinity if no fault was reached. */
  firstFaultAt: number;
  shutdowns: Shutdown[];
  shutdownOf(pod: string | undefined): Shutdown | undefined;
  /** When the Service had no ready endpoint. */
  vacancies: Span[];
  /** When a fault took a dependency away on purpose. */
  outages: Span[];
}

export const within = (spans: Span[], at: number, afterMs = 0): boolean =>
  spans.some(({ from, to }) => at >= from && at <= to + afterMs);

export function factsOf(timeline: Timeline): Facts {
  const shutdowns = shutdownsOf(timeline);
  const byPod = new Map(shutdowns.map((shutdown) => [shutdown.pod.id, shutdown]));
  const firstFaultAt = timeline.all('fault')[0]?.at ?? Infinity;
  const lists = timeline.all('endpoints');
  const settledAfter = (from: number): number =>
    timeline.all('settled').find(({ at }) => at >= from)?.at ?? timeline.endsAt;
  return {
    timeline,
    workload: timeline.last('workload'),
    settings: timeline.last('settings') ?? { lagMs: 0, limits: {} },
    firstFaultAt,
    shutdowns,
    shutdownOf: (pod) => byPod.get(pod!),
    vacancies: lists.flatMap(({ at, ready }, index) =>
      ready.length === 0 && at >= firstFaultAt ? [{ from: at, to: lists[index + 1]?.at ?? timeline.endsAt }] : [],
    ),
    outages: timeline
      .all('harm')
      .filter(({ pod }) => pod === undefined)
      .map(({ at }) => ({ from: at, to: settledAfter(at) })),
  };
}
