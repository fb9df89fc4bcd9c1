import type { Span } from '../../analysis/facts.ts';
import type { Route } from '../../../wire/routes.ts';
import type { Version } from '../../timeline/entries.ts';
import type { Verdict } from '../../verdict/verdict.ts';

/** What the page hands to its script for one time axis. Times are in milliseconds since the run began. */
export interface AxisData {
  endsAt: number;
  /** Where the first view starts: what comes before the load is only the deploy. */
  opensAt: number;
  faults: (Span & { name: string })[];
  sections: Section[];
}

/** One workload's part of the axis. */
export interface Section {
  /** Absent when the axis has no other workload. */
  heading?: { name: string; verdict: Verdict };
  /** When no pod was ready. */
  spansWithNoEndpoint: Span[];
  lanes: Lane[];
  stepMs: number;
  routes: RouteSeries[];
}

export const phaseNames = {
  starting: 'starting',
  ready: 'ready',
  unready: 'not ready',
  hook: 'preStop hook',
  waiting: 'waits for the others',
  draining: 'draining',
  ignoring: 'ignores SIGTERM',
  stopping: 'terminating',
};

export interface Phase extends Span {
  phase: keyof typeof phaseNames;
}

/** What a pod did, or one of its containers. */
export interface Track {
  name: string;
  phases: Phase[];
  signalAt?: number;
  exits: { at: number; text: string; killed: boolean }[];
}

export interface Lane extends Track, Span {
  version?: Version;
  /** How each container ended, for a deleted pod that has several. */
  containers: Track[];
  deadline?: number;
  /** While routes sent to it: from its listing until the routing lag had passed after its delisting. */
  routed?: Span;
  /** The end of `routed` in which it took no connection. */
  gap?: Span;
  failures: (Span & { text: string })[];
}

/** Each list has one number for each step of the run. */
export interface RouteSeries {
  route: Route | 'all routes';
  served: number[];
  failed: number[];
  slowestMs: number[];
}

/** One measure over runs, oldest first, in seconds. */
export interface TrendData {
  labels: string[];
  medians: number[];
  worst: number[];
  /** Which of them is the run at hand. */
  current: number;
  limit?: number;
}
