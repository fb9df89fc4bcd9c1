import { sliceMs, type Entry } from '../src/timeline/entries.ts';
import { EndpointHistory } from './endpoints.ts';
import { startLoad, type LedgerWrite } from './load.ts';
import type { Address, Endpoint, Plan, Reply, Request, WatchedPod, PollPlan } from '../wire/plan.ts';
import { ask } from './protocols/index.ts';
import { Recorder } from './recorder.ts';
import { fromSparePort } from './source-ports.ts';
import { knock, PodPoller } from './pod-poller.ts';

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
  start(plan: Plan): void;
  stop(): Promise<LedgerWrite[]>;
}

export interface Call {
  id: number;
  method: keyof AgentCalls;
  args: unknown[];
}

export type Message = { id: number; result: unknown } | { entries: Entry[] };

export const answer = async (agent: AgentCalls, { method, args }: Omit<Call, 'id'>): Promise<unknown> =>
  await (agent[method] as (...given: unknown[]) => unknown)(...args);

export function createAgent(emit: (entries: Entry[]) => void): AgentCalls & Disposable {
  const recorder = new Recorder();
  const endpoints = new EndpointHistory();
  const poller = new PodPoller(recorder);
  let stopLoad: (() => Promise<LedgerWrite[]>) | undefined;

  function flush(all = false): void {
    const entries = recorder.take(all);
    if (entries.length > 0) emit(entries);
  }
  // Each message crosses the kubelet and the API server, so they go no more often than slices end.
  const timer = setInterval(flush, sliceMs);

  return {
    clock: () => ({ monotonic: performance.now(), wall: Date.now() }),
    route: (at, ready) => endpoints.set(at, ready),
    watch: (plan, pods) => poller.watch(plan, pods),
    ask(address, requests, timeoutMs, keepBody) {
      const sentAt = performance.now();
      const timed = (reply: Reply) => ({ ...reply, ms: performance.now() - sentAt });
      return Promise.all(requests.map((request) => ask(address, request, { timeoutMs, keepBody }).then(timed)));
    },
    knock: (service, timeoutMs) => knock(fromSparePort(service), timeoutMs),
    start: (plan) => void (stopLoad = startLoad(plan, endpoints, recorder)),
    async stop() {
      const stopping = stopLoad?.();
      stopLoad = undefined;
      const writes = await stopping;
      flush(true);
      return writes ?? [];
    },
    [Symbol.dispose]: () => clearInterval(timer),
  };
}
