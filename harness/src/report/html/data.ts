import type { Span } from '../../analysis/facts.ts';
import type { Route } from '../../../wire/routes.ts';

/** What the page hands to its script for one time axis. Times are in milliseconds since the run began. */
export interface AxisData {
  endsAt: number;
  /** Where the first view starts: what comes before the load is only the deploy. */
  opensAt: number;
  faults: (Span & { name: string })[];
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
  hook: 'hook',
  draining: 'draining',
};

export interface Phase extends Span {
  phase: keyof typeof phaseNames;
}

export interface Lane extends Span {
  name: string;
  phases: Phase[];
  exits: { at: number; text: string; killed: boolean }[];
  deadline?: number;
  /** While routes sent to it: from its listing until the routing lag had passed after its delisting. */
  routed?: Span;
  /** The end of `routed` in which it took no connection. */
  gap?: Span;
  failures: (Span & { text: string })[];
}

/** Each list has one number for each step of the run. */
export interface RouteSeries {
  route: Route;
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
