import { isIdempotent, type Plan } from '../../wire/plan.ts';
import { routes as routeTraits } from '../../wire/routes.ts';
import { countOf } from '../support/numbers.ts';
import type { LoadedPort, LoadFacts } from '../timeline/entries.ts';
import type { Recording } from '../timeline/timeline.ts';
import type { Agent } from './agent.ts';
import { coarsestFreeAimMs } from './pacing.ts';
import { describe, slowestRestMs, Unhealthy } from './warm-up.ts';

/** A GET that needs no header and no query can serve as a probe, and holds no secret. */
function probeCheckOf({ requests, podPort: port, tls }: Plan): LoadFacts['probeCheck'] {
  const path = requests.find(
    ({ protocol, method, path: each, headers, expectStatus, expectBody, readiness }) =>
      protocol === 'http' &&
      method === 'GET' &&
      !/[?{]/.test(each) &&
      Object.keys(headers).length === 0 &&
      !expectStatus &&
      !expectBody &&
      !readiness,
  )?.path;
  return path === undefined ? undefined : { path, port, ...(tls && { scheme: 'HTTPS' }) };
}

/** Starts the load, shared among the agents, and takes the baseline. `names` has the ports' names, by the pod's port. */
export async function takeBaseline(
  { timeline, signal }: { timeline: Recording; signal: AbortSignal },
  agents: Agent[],
  plan: Plan,
  names: ReadonlyMap<number, string>,
  baselineRequests = 50,
): Promise<void> {
  const { rate, bulkRate, requests, keyPrefix, timeoutMs, otherPorts = [] } = plan;
  const ports = [plan, ...otherPorts].map((each): LoadedPort => ({
    port: each.requests[0]?.port,
    name: names.get(each.podPort) ?? String(each.podPort),
    routes: each.routes,
    statuses: [...new Set(each.requests.flatMap(({ expectStatus, restStatus }) => expectStatus ?? restStatus ?? []))],
    idempotent: each.requests.every(isIdempotent),
  }));
  const startedAt = timeline.now();
  timeline.record('load', {
    rate,
    bulkRate,
    request: [...new Set(requests.map(describe))].join(', '),
    slowestMs: Math.round(slowestRestMs(requests)),
    ports,
    protocols: [...new Set(requests.map(({ protocol }) => protocol))],
    server: requests[0]?.restServer,
    probeCheck: probeCheckOf(plan),
    aimsFreely: (plan.aimIntervalMs ?? Infinity) <= coarsestFreeAimMs,
  });
  const share = { rate: rate / agents.length, bulkRate: Math.ceil(bulkRate / agents.length) };
  await Promise.all(
    agents.map((agent, index) => agent.call('start', { ...plan, ...share, keyPrefix: `${keyPrefix}-${index}` })),
  );
  const served = () => timeline.all('served').filter(({ route }) => routeTraits[route].timing === 'steady');
  const wasReached = ({ port, routes }: LoadedPort): boolean =>
    routes.every((route) => served().some((slice) => slice.route === route && slice.port === port));
  const isEnough = (): boolean => countOf(served()) >= baselineRequests && ports.every(wasReached);
  const hasFailed = (): boolean => timeline.all('failed').some(({ retry }) => retry !== 'succeeded');
  const limitMs = (baselineRequests / rate) * 3000 + timeoutMs + 5000;
  const ended = await timeline.until(
    () => isEnough() || (hasFailed() && timeline.now() > startedAt + 1000),
    limitMs,
    signal,
  );
  if (hasFailed() || !ended) throw new Unhealthy('The baseline was not served.');
}
