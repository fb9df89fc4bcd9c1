import { version } from '../harness/src/support/package.ts';
import { format, type Entry, type PodState } from '../harness/src/timeline/entries.ts';
import { sliceMs } from '../harness/wire/outcomes.ts';

const minute = 60_000;
const lagMs = 4000;
const idOf = (pod: number): string => pod.toString(16).padStart(8, '0');

function stateOf(pod: number, at: number, changes: Partial<PodState>): Entry<'pod'> {
  const containers = [{ name: 'app', running: true, restarts: 0 }];
  const name = `web-7d4fbb4d88-${idOf(pod).slice(3)}`;
  return { kind: 'pod', at, pod: idOf(pod), name, ip: '10.244.2.122', ready: true, containers, ...changes };
}

function* start(pod: number, at: number, sleepSeconds: number): Generator<Entry> {
  const hook = { action: 'sleep', seconds: sleepSeconds };
  const specs = [{ name: 'app', image: 'web:1', sidecar: false, hook, hasReadinessProbe: true }];
  yield stateOf(pod, at, { ready: false, specs });
  yield stateOf(pod, at + 1500, {});
  yield { kind: 'observation', at: at + 1500, pod: idOf(pod), of: 'port', value: 'open' };
  yield { kind: 'endpoints', at: at + 1510, ready: [pod - 2, pod - 1, pod].filter((each) => each >= 0).map(idOf) };
}

/** A pod's deletion and its replacement. A pod with no sleep refuses `failures` requests during the routing lag. */
function* replace(old: number, at: number, sleepSeconds: number, failures: number): Generator<Entry> {
  const [pod, signalAt, deletion] = [idOf(old), at + sleepSeconds * 1000 + 50, { stampedAt: at, graceSeconds: 60 }];
  yield { kind: 'fault', at, name: 'deletion' };
  yield stateOf(old, at + 20, { deletion });
  yield { kind: 'endpoints', at: at + 30, ready: [old + 1, old + 2].map(idOf) };
  yield* start(old + 3, at + 40, sleepSeconds);
  yield { kind: 'observation', at: signalAt, pod, of: 'inFlight', value: 4 };
  yield { kind: 'observation', at: signalAt, pod, of: 'port', value: 'refused' };
  for (let count = 0; count < failures; count++) {
    const sentAt = signalAt + Math.floor((count / failures) * (lagMs - 100));
    if (count % 4 === 0) yield { kind: 'failed', at: sentAt, route: 'new', error: 'refused', ms: 1 };
    else yield { kind: 'failed', at: sentAt, route: 'gateway', pod, error: 'refused', status: 502, ms: 1 };
  }
  yield { kind: 'served', at: at + lagMs - sliceMs, route: 'gateway', pod, status: 200, count: 20, maxMs: 3 };
  yield { kind: 'log', at: signalAt + 300, pod, container: 'app', line: `shutdown duration_ms=${250 + (old % 50)}` };
  const exit = { code: 0, reason: 'Completed', finishedAt: signalAt };
  const containers = [{ name: 'app', running: false, restarts: 0, exit }];
  yield stateOf(old, signalAt + 900, { ready: false, deletion, containers, gone: true });
  yield { kind: 'settled', at: signalAt + lagMs + 1000 };
}

/** One second at 100 requests on each route. The two that know the pod have a slice for each of the three. */
function* traffic(at: number, firstPod: number): Generator<Entry> {
  for (const route of ['new', 'kept', 'gateway'] as const) {
    const pods = route === 'new' ? [undefined] : [0, 1, 2].map((each) => idOf(firstPod + each));
    for (let slice = at; slice < at + 1000; slice += sliceMs) {
      for (const [index, pod] of pods.entries()) {
        const count = pod ? 3 + Number(index === 0) : 10;
        yield { kind: 'served', at: slice, route, pod, status: 200, count, maxMs: 2 + ((slice * 7 + index) % 23) };
      }
    }
    yield { kind: 'latency', at, route, counts: { 1: 31, 2: 38, 3: 17, 4: 6, 5: 3, 7: 2, 11: 1, 16: 1, 24: 1 } };
  }
  yield { kind: 'pace', at, gapMs: 5.3 };
}

/** A run in which a pod is replaced each minute. */
export function* generatedRun(minutes: number, failures: number): Generator<Entry> {
  const sleepSeconds = failures > 0 ? 0 : 10;
  const places = { spec: 'web.yaml:9', pod: 'web.yaml:22', containers: { app: 'web.yaml:25' } };
  const workload = { type: 'Deployment', name: 'web', replicas: 3, strategy: 'RollingUpdate', hasService: true };
  yield { kind: 'run', at: 0, format, name: 'web', startedAt: new Date().toISOString(), version };
  yield { kind: 'workload', at: 0, ...workload, serving: 'app', places };
  yield { kind: 'settings', at: 0, lagMs, limits: {} };
  for (const pod of [0, 1, 2]) yield* start(pod, 0, sleepSeconds);
  yield {
    kind: 'load',
    at: 2000,
    rate: 300,
    bulkRate: 0,
    request: 'GET /',
    ports: [{ name: '80', routes: ['new', 'kept', 'gateway'], idempotent: true }],
  };
  for (let at = 2000; at < minutes * minute; at += 1000) {
    const pod = Math.floor(at / minute);
    if (at % minute === 10_000) yield* replace(pod, at, sleepSeconds, failures / minutes);
    yield* traffic(at, pod + Number(at % minute > 11_000));
  }
  yield { kind: 'end', at: minutes * minute };
}
