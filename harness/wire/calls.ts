import type { AgentEntry, LedgerWrite } from './outcomes.ts';
import type { Address, Endpoint, Plan, PollPlan, Reply, Request, StoppingPod, WatchedPod } from './plan.ts';

/** What the harness can ask of an agent. Times are on the agent's monotonic clock. */
export interface AgentCalls {
  clock(): { monotonic: number; wall: number };
  route(at: number, ready: Endpoint[]): void;
  watch(plan: PollPlan, pods: WatchedPod[]): void;
  /** Sends requests side by side, each on a connection of its own, and records none of them. */
  ask(
    address: Address,
    requests: Request[],
    timeoutMs: number,
    keepBody?: boolean,
  ): Promise<(Reply & { ms: number })[]>;
  /** Whether the Service accepts a connection: `open`, or the error. */
  knock(service: Address, timeoutMs: number): Promise<string>;
  /** What stands for each placeholder of the login from now on. */
  useLogin(values: Record<string, string>): void;
  start(plan: Plan): void;
  /** Adds probes of its own for a pod that is about to get its signal. */
  aim(pod: StoppingPod): void;
  stop(): Promise<LedgerWrite[]>;
}

export interface Call {
  id: number;
  method: keyof AgentCalls;
  args: unknown[];
  /** One process loads every workload of a run, each by a number of its own. */
  workload?: number;
}

export type Message = { id: number; result: unknown } | { entries: AgentEntry[]; workload: number };
