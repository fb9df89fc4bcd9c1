import type { AgentCalls, Call } from '../wire/calls.ts';
import { sliceMs, type AgentEntry } from '../wire/outcomes.ts';
import type { Reply } from '../wire/plan.ts';
import { EndpointHistory } from './endpoints.ts';
import { startLoad, type Load } from './load.ts';
import { knock, PodPoller } from './pod-poller.ts';
import { ask } from './protocols/index.ts';
import { useLogin } from './protocols/outgoing.ts';
import { Recorder } from './recorder.ts';
import { fromSparePort } from './source-ports.ts';

export const answer = async (agent: AgentCalls, { method, args }: Omit<Call, 'id'>): Promise<unknown> =>
  await (agent[method] as (...given: unknown[]) => unknown)(...args);

export function createAgent(emit: (entries: AgentEntry[]) => void): AgentCalls & Disposable {
  const recorder = new Recorder();
  const endpoints = new EndpointHistory();
  const poller = new PodPoller(recorder);
  let load: Load | undefined;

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
    useLogin,
    start: (plan) => void (load = startLoad(plan, endpoints, recorder)),
    aim: (pod) => load?.aim(pod),
    async stop() {
      const stopping = load?.stop();
      load = undefined;
      const writes = await stopping;
      flush(true);
      return writes ?? [];
    },
    [Symbol.dispose]: () => clearInterval(timer),
  };
}
