import type { LedgerWrite } from '../../wire/outcomes.ts';
import { errorOf, plainGet, withKey, type Address, type Plan, type Request } from '../../wire/plan.ts';
import { dialPods } from '../../wire/routes.ts';
import { addressInCluster, findServicePort, openTunnel } from '../cluster/api/service.ts';
import type { Ledger, Tunnel } from '../scenario/schema.ts';
import { poll } from '../support/poll.ts';
import { isServing } from '../timeline/pods.ts';
import { askOne, type Agent } from '../traffic/agent.ts';
import { keepWriting, timeOneJob, type Writer } from '../traffic/jobs.ts';
import { audit, demandNone, readerOfPath, type Counter } from '../traffic/ledger.ts';
import { draftAlone, headersForGet } from '../traffic/requests.ts';
import type { RunContext } from './context.ts';

/** Reads the ledger back, given the writes that went with the traffic. */
export type LedgerAudit = (inTraffic: LedgerWrite[]) => Promise<void>;

const defaultJobRate = 20;
const firstJobMs = 30_000;

function counterOf(
  { read }: Ledger,
  run: RunContext,
  agent: Agent,
  where: () => Address & { prefix?: string },
  write: Request | undefined,
  tunnel: Tunnel,
): Counter {
  const get = async (path: string): Promise<{ status: number; body: string }> => {
    const address = where();
    const request = plainGet((address.prefix ?? '') + path, write && headersForGet(write));
    const { requestTimeout } = run.prepared.scenario;
    const { error, status = 0, body = '' } = await askOne(agent, address, request, requestTimeout, true);
    if (error) throw new Error(error);
    return { status, body };
  };
  const reader = typeof read === 'string' ? readerOfPath(read) : read;
  return (key) => reader(key, get, tunnel);
}

/** For a ledger whose writes go with the workload's own traffic. Makes sure that its reader can tell a missing write. */
export async function openLedger(ledger: Ledger, run: RunContext, agent: Agent, plan: Plan): Promise<LedgerAudit> {
  const { api, workload, members, timeline, prepared, undo, signal } = run;
  const { initial = prepared.target } = prepared;
  function anyPod(): Address {
    const pods = timeline.pods.all().filter(isServing);
    const pod = pods[Math.floor(Math.random() * pods.length)];
    const port = pod && members.targetOf(pod).serving?.port;
    return { host: pod?.state.ip ?? '', port: port ?? plan.podPort, tls: plan.tls };
  }
  const own = `${initial.service?.manifest.object.metadata.name}:${initial.service?.port}`;
  const tunnel = undo.use(await openTunnel(api, await findServicePort(api, workload.namespace, own, 'ledger')));
  const count = counterOf(
    ledger,
    run,
    agent,
    dialPods(plan.routes) ? anyPod : () => plan.service,
    plan.requests.find((each) => each.ledger),
    tunnel,
  );
  if (ledger.close) undo.defer(async () => void (await ledger.close?.()));
  await demandNone(count, `${prepared.runId}-never-written`);
  return (writes) => audit(writes, count, ledger.within, timeline, signal);
}

/** For a ledger whose writes go to another Service. Makes sure that one is carried out, and starts to write. */
export async function startJobs(ledger: Ledger, service: string, run: RunContext, agent: Agent): Promise<LedgerAudit> {
  const { api, workload, timeline, prepared, undo, signal } = run;
  const { scenario, runId, initial } = prepared;
  const found = await findServicePort(api, workload.namespace, service, 'ledger.service');
  const [address, tunnel] = [addressInCluster(found), undo.use(await openTunnel(api, found))];
  if (ledger.close) undo.defer(async () => void (await ledger.close?.()));
  const { write: given } = ledger;
  const request = typeof given === 'function' ? undefined : await draftAlone(given);
  const write: Writer = async (key) => {
    if (typeof given === 'function') await withinTime(Promise.try(given, key, tunnel), scenario.requestTimeout);
    if (!request) return;
    const reply = await askOne(agent, address, withKey(request, key), scenario.requestTimeout);
    if (errorOf(request, reply)) throw new Error(String(reply.status ?? reply.error));
  };
  const count = counterOf(ledger, run, agent, () => address, request, tunnel);

  await poll(async () => (await agent.call('knock', address, 100)) === 'open', firstJobMs, signal, 20);
  await demandNone(count, `${runId}-never-written`);
  const restMs = await timeOneJob(write, count, `${runId}-first`, Math.max(firstJobMs, ledger.within), signal);
  const rate =
    (typeof given === 'object' ? given.rate : undefined) ??
    (initial?.service ? undefined : scenario.rate) ??
    defaultJobRate;
  const stop = keepWriting(write, rate, runId, timeline, signal);
  // The pods are as busy as they will get once the first of these is done.
  await timeline.until(() => false, restMs, signal);
  return async () =>
    audit(await stop(), count, Math.max(ledger.within, restMs * 2), timeline, signal, { rate, restMs });
}

/** A client that queues its commands while it reconnects may never answer. */
function withinTime<T>(work: Promise<T>, ms: number): Promise<T> {
  const late = Promise.withResolvers<never>();
  const timer = setTimeout(() => late.reject(new Error('timeout')), ms);
  return Promise.race([work, late.promise]).finally(() => clearTimeout(timer));
}
