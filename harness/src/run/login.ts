import { setTimeout as sleep } from 'node:timers/promises';
import { errorOf, type Address } from '../../wire/plan.ts';
import { addressInCluster, findServicePort } from '../cluster/api/service.ts';
import type { Login } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import { poll } from '../support/poll.ts';
import { askOne, type Agent } from '../traffic/agent.ts';
import { addressOfUrl } from '../traffic/ingress.ts';
import { placeholdersIn, sessionOf, type Session } from '../traffic/login.ts';
import { draftAlone } from '../traffic/requests.ts';
import { Unhealthy } from '../traffic/warm-up.ts';
import type { ApplicationContext, RunContext } from './context.ts';
import { inHeader } from './secrets.ts';

const patienceMs = 20_000;
/** A connection through a Service can hang while pods come and go. It is better tried again than waited for until the token expires. */
const leastTimeoutMs = 500;

async function placeOf(
  { url, service, path }: Login,
  { api, workload, prepared }: RunContext,
): Promise<{ address: Address; path?: string; host?: string }> {
  const { scenario, initial: own } = prepared;
  if (url) return { address: addressOfUrl(url), path: new URL(url).pathname + new URL(url).search };
  if (service)
    return {
      address: addressInCluster(await findServicePort(api, workload.namespace, service, 'login.service')),
      path,
    };
  if (scenario.url && scenario.routes?.every((route) => route === 'url'))
    return { address: addressOfUrl(scenario.url), path: addressOfUrl(scenario.url).prefix + path };
  if (!own?.service)
    throw new InputError('login: the workload has no Service. Name the one to log in at, in login.service.');
  const found = await findServicePort(
    api,
    workload.namespace,
    `${own.service.manifest.object.metadata.name}:${own.service.port}`,
    'login',
  );
  return { address: { ...addressInCluster(found), tls: own.serving?.tls ?? false }, path, host: own.host };
}

/** Logs in, tells every agent, and does so again halfway to each expiry. */
export async function logIn(
  login: Login,
  run: RunContext,
  agents: [Agent, ...Agent[]],
  { prepared }: ApplicationContext,
): Promise<void> {
  const { traffic, ledger, requestTimeout } = prepared.scenario;
  const placeholders = placeholdersIn([traffic, ledger?.write, ledger?.read]);
  const { address, path, host } = await placeOf(login, run);
  const request = await draftAlone({ ...login, path, headers: { ...(host && { host }), ...login.headers } });
  let session = undefined as Session | undefined;
  let got: unknown;
  let timeoutMs = leastTimeoutMs;

  async function tryOnce(): Promise<boolean> {
    const reply = await askOne(agents[0], address, request, timeoutMs, true);
    timeoutMs = Math.min(requestTimeout, Math.max(leastTimeoutMs, reply.ms * 3));
    got = reply.status ?? reply.error;
    if (errorOf(request, reply)) return false;
    session = sessionOf(reply, placeholders);
    const { values } = session;
    prepared.secrets.add(Object.values(values).flatMap(inHeader));
    await Promise.all(agents.map((agent) => agent.call('useLogin', values)));
    return true;
  }

  const isRefused = (): boolean => Number(got) >= 400 && Number(got) < 500;
  await poll(async () => (await tryOnce()) || isRefused(), patienceMs, run.signal, 200);
  if (isRefused())
    throw new InputError(`login: it was answered with ${String(got)}. Check its path and its credentials.`);
  if (!session) throw new Unhealthy(`The login failed before any fault (${String(got)}).`);
  void (async () => {
    for (let ms; (ms = login.every ?? (session?.lastsMs && session.lastsMs / 2));) {
      await sleep(Math.min(ms, 86_400_000), undefined, { signal: run.lifetime });
      await poll(tryOnce, Infinity, run.lifetime, 250);
    }
  })().catch(() => {});
}
