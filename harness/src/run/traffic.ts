import type { V1Service } from '@kubernetes/client-node';
import { meanRestMs, plainGet, type Address, type Plan } from '../../wire/plan.ts';
import { pathOf } from '../cluster/api/api.ts';
import type { Agent } from '../traffic/agent.ts';
import { audit, readerOfPath } from '../traffic/ledger.ts';
import { describe, firstSuccess, slowestRestMs, sustainableRate, Unhealthy } from '../traffic/warm-up.ts';
import { countOf } from '../support/numbers.ts';
import { poll } from '../support/poll.ts';
import type { Route } from '../timeline/entries.ts';
import { isServing } from '../timeline/pods.ts';
import { awaitListing } from './settle.ts';
import type { RunContext } from './context.ts';

function addressOfUrl(text: string): Plan['url'] {
  const { hostname, port, protocol, pathname } = new URL(text);
  const tls = protocol === 'https:';
  return {
    host: hostname.replaceAll(/[[\]]/g, ''),
    port: Number(port || (tls ? 443 : 80)),
    tls,
    prefix: pathname.replace(/\/$/, ''),
  };
}

/** Waits for one success from each pod and on each route, and settles what to send and how fast. */
export async function warmUp(run: RunContext, agent: Agent): Promise<Plan> {
  const { prepared, api, workload, timeline, signal } = run;
  const { scenario, target, runId } = prepared;
  const { port: podPort, tls, container } = target.serving!;
  const [found, listed] = await Promise.all([
    api.get<V1Service>(pathOf(workload.namespace, 'services', target.service!.manifest.object.metadata.name)),
    awaitListing(run),
  ]);
  if (!listed) throw new Unhealthy('The Service does not list the pods, though they are ready.');
  const pods = timeline.pods.all().filter(isServing);
  const addresses = pods.map(({ state }): Address => ({ host: state.ip!, port: podPort, tls }));
  const headless = found.spec!.clusterIP === 'None';
  const service = headless ? addresses[0]! : { host: found.spec!.clusterIP!, port: target.service!.port, tls };
  const url = scenario.url === undefined ? undefined : addressOfUrl(scenario.url);
  const probed = pods[0]!.specs.some(({ name, hasReadinessProbe }) => name === container && hasReadinessProbe);
  const patienceMs = probed ? Math.min(30_000, scenario.readyTimeout) : scenario.readyTimeout;
  const warming = {
    agent,
    timeoutMs: scenario.requestTimeout,
    patienceMs,
    keyPrefix: `${runId}-warm`,
    mostRate: prepared.mostRate,
    signal,
  };

  const byPod = await Promise.all(
    pods.map(({ state }, index) =>
      Promise.all(prepared.requests.map((draft) => firstSuccess(warming, state.name, addresses[index]!, draft))),
    ),
  );
  const requests = byPod[0]!.map((request, index) => ({
    ...request,
    restMs: Math.min(...byPod.map((successes) => successes[index]!.restMs)),
    readiness: request.path === target.readiness?.path && target.readiness.port === podPort,
  }));
  const first = { ...requests[0]!, paths: [requests[0]!.path] };
  const { host: _, ...headers } = first.headers;
  const [rate] = await Promise.all([
    prepared.rate ?? sustainableRate(warming, addresses[0]!, requests, pods.length),
    // Until kube-proxy has written its rules, a connection to the Service hangs.
    poll(async () => (await agent.call('knock', service, 100)) === 'open', patienceMs, signal, 10).then(() =>
      firstSuccess(warming, 'the Service', service, first),
    ),
    url && firstSuccess(warming, url.host, url, { ...first, headers, paths: [url.prefix + first.path] }),
  ]);
  if (prepared.rate === undefined && rate < prepared.mostRate) {
    timeline.record('note', {
      text: `The rate was lowered to ${rate} a second: half of what the service was measured to hold with one pod gone.`,
    });
  }
  const routes: Route[] = [...(headless ? [] : ['new' as const]), 'kept', 'gateway', ...(url ? ['url' as const] : [])];
  const { load: bulkRate, requestTimeout: timeoutMs } = scenario;
  // A service that falls behind, on a busy machine for one, must not be driven into timeouts by a rate of our choosing.
  const easeAt =
    (scenario.ease ?? prepared.rate === undefined)
      ? Math.max(16, Math.ceil(((rate / routes.length) * meanRestMs(requests) * 3) / 1000))
      : undefined;
  return {
    routes,
    rate,
    easeAt,
    bulkRate,
    requests,
    keyPrefix: runId,
    podPort,
    tls,
    service,
    url,
    lagMs: prepared.lagMs,
    timeoutMs,
  };
}

/** Starts the load, shared among the agents, and takes the baseline. */
export async function takeBaseline(
  { timeline, signal }: Pick<RunContext, 'timeline' | 'signal'>,
  agents: Agent[],
  plan: Plan,
  baselineRequests = 50,
): Promise<void> {
  const { rate, bulkRate, requests, keyPrefix, timeoutMs } = plan;
  timeline.record('load', {
    rate,
    bulkRate,
    request: [...new Set(requests.map(describe))].join(', '),
    slowestMs: Math.round(slowestRestMs(requests)),
  });
  const share = { rate: rate / agents.length, bulkRate: Math.ceil(bulkRate / agents.length) };
  await Promise.all(
    agents.map((agent, index) => agent.call('start', { ...plan, ...share, keyPrefix: `${keyPrefix}-${index}` })),
  );
  const served = () => timeline.all('served').filter(({ route }) => route !== 'bulk');
  const isEnough = (): boolean =>
    countOf(served()) >= baselineRequests && plan.routes.every((each) => served().some(({ route }) => route === each));
  const hasFailed = (): boolean => timeline.last('failed') !== undefined;
  const limitMs = (baselineRequests / rate) * 3000 + timeoutMs + 5000;
  const ended = await timeline.until(
    () => isEnough() || (hasFailed() && timeline.now() > timeline.last('load')!.at + 1000),
    limitMs,
    signal,
  );
  if (hasFailed() || !ended) throw new Unhealthy('The baseline was not served.');
}

/** Stops the load, waits for what is in flight, and reads the ledger back. */
export async function stopTraffic(
  { prepared, timeline, signal }: RunContext,
  agents: Agent[],
  plan: Plan | undefined,
): Promise<void> {
  const stopped = await Promise.all(agents.map((agent) => agent.call('stop')));
  const { ledger } = prepared.scenario;
  if (!ledger || !plan || signal.aborted) return;
  const writes = stopped.flatMap((own, index) =>
    own.map((write) => ({ ...write, at: Math.round(write.at - agents[index]!.offsetMs) })),
  );
  const written = plan.requests.find((request) => request.ledger)!.headers;
  const headers = Object.fromEntries(
    Object.entries(written).filter(([name, value]) => name !== 'content-type' && !value.includes('{{key}}')),
  );
  const get = async (path: string): Promise<{ status: number; body: string }> => {
    const pods = timeline.pods.all().filter(isServing);
    const address = {
      host: pods[Math.floor(Math.random() * pods.length)]!.state.ip!,
      port: plan.podPort,
      tls: plan.tls,
    };
    const [reply] = await agents[0]!.call('ask', address, [plainGet(path, headers)], plan.timeoutMs, true);
    if (reply!.error) throw new Error(reply!.error);
    return { status: reply!.status!, body: reply!.body! };
  };
  const read = typeof ledger.read === 'string' ? readerOfPath(ledger.read) : ledger.read;
  await audit(writes, (key) => read(key, get), ledger.within, timeline, signal);
}
