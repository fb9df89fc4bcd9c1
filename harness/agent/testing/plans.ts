import { onTestFinished, vi } from 'vitest';
import { EndpointHistory } from '../endpoints.ts';
import { plainGet } from '../../wire/plan.ts';
import { Recorder } from '../recorder.ts';

export const patient = { timeoutMs: 30_000 };

export const request = (fields = {}) => ({ ...plainGet('/'), weight: 1, ...fields });

export const grpcCall = request({ protocol: 'grpc', method: 'POST', path: '/test.Echo/Say', body: btoa('hello') });

export const planFor = (address, fields = {}) => ({
  routes: ['new', 'kept'],
  rate: 400,
  bulkRate: 0,
  requests: [request()],
  keyPrefix: 'run',
  podPort: address.port,
  tls: address.tls,
  service: address,
  lagMs: 0,
  ...patient,
  ...fields,
});

/** A pod is named by its address. */
export const endpointsOf = (...pods) => pods.map(({ address }) => ({ pod: address.host, ip: address.host }));

/** An agent's state, with these pods ready, and a way to read what it has recorded. */
export function scene(...pods) {
  const recorder = new Recorder();
  const endpoints = new EndpointHistory();
  const entries = [];
  const ready = (...some) => endpoints.set(performance.now(), endpointsOf(...some));
  const all = (kind) => {
    entries.push(...recorder.take(true));
    return entries.filter((entry) => entry.kind === kind);
  };
  const count = (kind, where = () => true) =>
    all(kind)
      .filter(where)
      .reduce((sum, entry) => sum + (entry.count ?? 1), 0);
  ready(...pods);
  return { recorder, endpoints, ready, all, count };
}

const { setTimeout: realTimeout } = globalThis;

/** Waits for a condition, and leaves fake timers where they are. The test's own timeout is the deadline. */
export async function until(holds) {
  let over = false;
  onTestFinished(() => void (over = true));
  while (!holds() && !over) await new Promise((resolve) => realTimeout(resolve, 2));
}

/** Puts these clocks in the test's hands, so that a busy machine changes nothing. */
export function fake(...toFake) {
  vi.useFakeTimers({ toFake });
  onTestFinished(() => void vi.useRealTimers());
}
