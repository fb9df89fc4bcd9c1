import type { Address, Endpoint, Plan, PlannedRequest, Reply } from '../../wire/plan.ts';
import type { Route } from '../../wire/routes.ts';
import type { Recorder } from '../recorder.ts';
import type { Answered } from '../routes/route.ts';

/** What aimed probes need of the load on one port. */
export interface PortLoad {
  plan: Plan;
  /** As entries name it. */
  port: number | undefined;
  recorder: Recorder;
  /** Aborts when the load stops. */
  signal: AbortSignal;
  addressOf(this: void, endpoint: Endpoint): Address;
  /** Whether the pod accepted when it was last asked. The address of one that has gone may be another's by now. */
  accepts(this: void, pod: string): boolean;
  /** Whether the pod has been seen to refuse connections. */
  hasClosed(this: void, pod: string): boolean;
  /** Sends a request by `send`, accounts for it under `route`, and gives the reply to its first try. */
  probe(this: void, route: Route, request: PlannedRequest, send: (answered: Answered) => void): Promise<Reply>;
}
