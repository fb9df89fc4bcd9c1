import type { Entry, LoadFacts, Settings, WorkloadFacts } from '../timeline/entries.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { restartsOf, type Restart } from './restarts.ts';
import { shutdownsOf, type Shutdown } from './shutdowns.ts';

export type Failed = Entry<'failed'>;

export interface Span {
  from: number;
  to: number;
}

/** What the verdict and the diagnosis need to know of a timeline, worked out once. */
export interface Facts {
  timeline: Timeline;
  workload: WorkloadFacts | undefined;
  settings: Settings;
  load: LoadFacts | undefined;
  /** The workload was meant to get traffic. */
  isLoaded: boolean;
  /** False for a run of format 1, which had no aimed probes and did not wait for new pods to stay up. */
  isAimed: boolean;
  /** Infinity if no fault was reached. */
  firstFaultAt: number;
  /** When the last fault had settled, or Infinity if it never did. */
  restsFrom: number;
  /** Of containers that ended by themselves during the test. */
  restarts: Restart[];
  shutdowns: Shutdown[];
  shutdownOf: (pod: string | undefined) => Shutdown | undefined;
  spansWithNoEndpoint: Span[];
  /** When a fault took a dependency away on purpose. */
  outages: Span[];
  /** When a fault released pods that are meant not to work. */
  badReleases: Span[];
}

export const within = (spans: Span[], at: number, afterMs = 0): boolean =>
  spans.some(({ from, to }) => at >= from && at <= to + afterMs);

/** 130 and 143 are the ends that SIGINT and SIGTERM give. */
export const cleanExitCodes = [0, 130, 143];

export const isCleanExit = ({ code }: { code: number }, { settings }: Facts): boolean =>
  [...cleanExitCodes, ...(settings.allowedExitCodes ?? [])].includes(code);

export function factsOf(timeline: Timeline): Facts {
  const shutdowns = shutdownsOf(timeline);
  const byPod = new Map<string | undefined, Shutdown>(shutdowns.map((shutdown) => [shutdown.pod.id, shutdown]));
  const [workload, load] = [timeline.last('workload'), timeline.last('load')];
  const firstFaultAt = timeline.all('fault')[0]?.at ?? Infinity;
  const settledAt = timeline.last('settled')?.at ?? -1;
  // An exit's stamp is to the second below.
  const begunAt = (load?.at ?? firstFaultAt) - 1000;
  const lists = timeline.all('endpoints');
  const spansOf = (what: Entry<'intendedDisruption'>['what']): Span[] =>
    timeline
      .all('intendedDisruption')
      .filter((entry) => entry.what === what)
      .map(({ at: from }) => ({
        from,
        to: timeline.all('settled').find(({ at }) => at > from)?.at ?? timeline.endsAt,
      }));
  return {
    timeline,
    workload,
    settings: timeline.last('settings') ?? { lagMs: 0, limits: {} },
    load,
    isLoaded: Boolean(workload?.hasService || workload?.standalone),
    isAimed: timeline.last('run')?.recordedAs !== 1,
    firstFaultAt,
    restsFrom: settledAt >= (timeline.last('fault')?.at ?? Infinity) ? settledAt : Infinity,
    restarts: timeline.pods
      .all()
      .filter(({ id }) => !byPod.get(id)?.killedOnPurpose)
      .flatMap(restartsOf)
      .filter(({ finishedAt }) => finishedAt >= begunAt),
    shutdowns,
    shutdownOf: (pod) => byPod.get(pod),
    spansWithNoEndpoint: lists.flatMap(({ at, ready }, index) =>
      ready.length === 0 && at >= firstFaultAt ? [{ from: at, to: lists[index + 1]?.at ?? timeline.endsAt }] : [],
    ),
    outages: spansOf('dependency'),
    badReleases: spansOf('release'),
  };
}
