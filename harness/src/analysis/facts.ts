import type { Entry, Exit, Settings, WorkloadFacts } from '../timeline/entries.ts';
import type { Pod } from '../timeline/pods.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { isKill, shutdownsOf, type Shutdown } from './shutdowns.ts';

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
  /** In the order that they were sent, however they arrived. */
  failures: Failed[];
  /** Kills during the test that a container was restarted from. */
  crashes: (Exit & { pod: Pod; container: string })[];
  shutdowns: Shutdown[];
  shutdownOf(pod: string | undefined): Shutdown | undefined;
  /** When the Service had no ready endpoint. */
  spansWithNoEndpoint: Span[];
  /** When a fault took a dependency away on purpose. */
  outages: Span[];
}

export const within = (spans: Span[], at: number, afterMs = 0): boolean =>
  spans.some(({ from, to }) => at >= from && at <= to + afterMs);

const spelling = ({ route, pod, error, status, detail }: Failed): string => [route, pod, error, status, detail].join();

const inOrder = (one: Failed, other: Failed): number =>
  one.at - other.at || one.ms - other.ms || spelling(one).localeCompare(spelling(other), 'en');

export function factsOf(timeline: Timeline): Facts {
  const shutdowns = shutdownsOf(timeline);
  const byPod = new Map(shutdowns.map((shutdown) => [shutdown.pod.id, shutdown]));
  const firstFaultAt = timeline.all('fault')[0]?.at ?? Infinity;
  const begunAt = (timeline.last('load')?.at ?? firstFaultAt) - 1000;
  const lists = timeline.all('endpoints');
  const settledAfter = (from: number): number =>
    timeline.all('settled').find(({ at }) => at > from)?.at ?? timeline.endsAt;
  return {
    timeline,
    workload: timeline.last('workload'),
    settings: timeline.last('settings') ?? { lagMs: 0, limits: {} },
    firstFaultAt,
    failures: timeline.all('failed').toSorted(inOrder),
    crashes: timeline.pods
      .all()
      .filter(({ id }) => !byPod.get(id)?.killedOnPurpose)
      .flatMap((pod) => pod.crashes.map((crash) => ({ pod, ...crash })))
      .filter((crash) => isKill(crash) && crash.finishedAt >= begunAt),
    shutdowns,
    shutdownOf: (pod) => byPod.get(pod!),
    spansWithNoEndpoint: lists.flatMap(({ at, ready }, index) =>
      ready.length === 0 && at >= firstFaultAt ? [{ from: at, to: lists[index + 1]?.at ?? timeline.endsAt }] : [],
    ),
    outages: timeline
      .all('harm')
      .filter(({ pod }) => pod === undefined)
      .map(({ at }) => ({ from: at, to: settledAfter(at) })),
  };
}
