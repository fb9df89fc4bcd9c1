import type { Facts, Span } from './facts.ts';
import { tolerances } from './tolerances.ts';

/** Another workload of the same run, as one of them sees it. */
export interface Neighbour {
  name: string;
  /** This workload's manifests name its Service. */
  isCalled: boolean;
  /** From each of its pods' signal until a little after the exit. */
  stops: Span[];
  /** While a fault acted on it. */
  disturbances: Span[];
  /** When it failed by a fault of its own, which its callers can only pass on. */
  failing: Span[];
  /** While a connection to it may still be sent to a pod that has gone, after it let some be. */
  lingering: Span[];
  /** When its requests failed in a way that proves nothing. */
  inDoubt: Span[];
}

/** No other workload of the run has this name. */
export function nameOf({ timeline }: Pick<Facts, 'timeline'>): string {
  const workload = timeline.last('workload');
  return workload?.label ?? workload?.name ?? '';
}

export function neighbourOf(other: Facts, viewer: Facts): Neighbour {
  const { timeline, shutdowns } = other;
  const settledAfter = (from: number): number => timeline.all('settled').find(({ at }) => at > from)?.at ?? Infinity;
  return {
    name: nameOf(other),
    isCalled: viewer.workload?.calls?.includes(nameOf(other)) ?? false,
    stops: shutdowns.map(({ main, exitAt }) => ({
      from: main.signalAt - tolerances.signalLeadMs,
      to: exitAt + tolerances.callerCatchUpMs,
    })),
    disturbances: timeline
      .all('fault')
      .filter(({ elsewhere }) => !elsewhere)
      .map(({ at }) => ({ from: at, to: settledAfter(at) + tolerances.kubeProxyMs })),
    failing: [],
    lingering: [],
    inDoubt: [],
  };
}
