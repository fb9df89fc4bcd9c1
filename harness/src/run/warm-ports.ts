import type { V1Service } from '@kubernetes/client-node';
import type { PlannedRequest, PortPlan } from '../../wire/plan.ts';
import { dialPods, steadyRoutes } from '../../wire/routes.ts';
import { pathOf } from '../cluster/api/api.ts';
import { portName } from '../manifests/target/other-ports.ts';
import type { ServedPort } from '../manifests/types.ts';
import { InputError } from '../support/errors.ts';
import { poll } from '../support/poll.ts';
import type { Pod } from '../timeline/pods.ts';
import { addressOfUrl, firstThroughIngress } from '../traffic/ingress.ts';
import { asDraft, checkFor, draftForOtherPort, isChosenReadiness, type Draft } from '../traffic/requests.ts';
import { firstSuccess, sustainableRate, Unhealthy, type WarmUp } from '../traffic/warm-up.ts';
import type { RunContext } from './context.ts';

/** A port beside the main one has no probe that says when it is up. */
const otherPortPatienceMs = 8000;

interface WarmPort {
  plan: PortPlan;
  /** The most that is wanted, or what the port can hold. */
  rate: number;
}

/** Waits for one success from each pod and through the Service, and finds the rate that the port can hold. */
export async function warmPort(
  run: RunContext,
  warming: WarmUp,
  pods: Pod[],
  port: ServedPort,
  drafts: Draft[],
): Promise<WarmPort> {
  const { prepared, api, workload, signal } = run;
  const { port: podPort, tls } = port.serving!;
  const found = await api.get<V1Service>(
    pathOf(workload.namespace, 'services', port.service?.manifest.object.metadata.name),
  );
  const { clusterIP = 'None' } = found.spec ?? {};
  const wanted = prepared.scenario.routes ?? steadyRoutes;
  const routes = (['new', 'kept', 'gateway'] as const).filter(
    (route) => wanted.includes(route) && (route !== 'new' || clusterIP !== 'None'),
  );
  const ofPods = pods.map(({ state }) => ({ who: state.name, address: { host: state.ip ?? '', port: podPort, tls } }));
  const service = { host: clusterIP, port: port.service?.port ?? 0, tls };
  const [first = { who: 'the Service', address: service }, ...others] = dialPods(routes) ? ofPods : [];
  if (routes.length === 0)
    throw new InputError('The route new needs a Service with a cluster IP. Choose another with --routes.');

  // Until kube-proxy has written its rules, a connection to the Service hangs.
  const awaitService = () =>
    poll(async () => (await warming.agent.call('knock', service, 100)) === 'open', warming.patienceMs, signal, 10);
  if (!dialPods(routes)) await awaitService();
  const warm = ({ who, address }: typeof first) =>
    Promise.all(
      drafts.map(async (draft, index) => planned(await firstSuccess(warming, who, address, draft), draft, index, port)),
    );
  const [requests] = await Promise.all([warm(first), ...others.map(warm)]);
  const [rate] = await Promise.all([
    prepared.rate ?? sustainableRate(warming, first.address, requests, pods.length),
    routes.includes('new') &&
      awaitService().then(() => firstSuccess(warming, 'the Service', service, asDraft(requests[0]!))),
  ]);
  return { plan: { routes, requests, check: checkFor(requests, port), podPort, tls, service }, rate };
}

const planned = (request: PlannedRequest, draft: Draft, index: number, port: ServedPort): PlannedRequest => ({
  ...request,
  index,
  readiness: isChosenReadiness(draft, request, port),
});

/** The same when the user's ingress is the only route, and no pod or Service may be dialled. */
export async function warmUrlAlone(
  { prepared }: RunContext,
  warming: WarmUp,
  url: string,
  port: ServedPort,
): Promise<WarmPort> {
  const requests = await Promise.all(
    prepared.requests.map(async (draft, index) =>
      planned((await firstThroughIngress(url, warming, draft)).request, draft, index, port),
    ),
  );
  const service = addressOfUrl(url);
  const redirect = requests.find(
    ({ restStatus = 0, expectStatus }) => !expectStatus && restStatus >= 300 && restStatus < 400,
  );
  if (redirect)
    throw new InputError(
      `--url answers ${redirect.restStatus}, and with no other route nothing shows that a pod did. Give the address that it redirects to, or pass --expect-status ${redirect.restStatus}.`,
    );
  return {
    plan: { routes: [], requests, podPort: port.serving?.port ?? 0, tls: false, service },
    rate: prepared.rate ?? warming.mostRate,
  };
}

/** Nobody named a request for this port, so whatever it answers at rest will do. One that does not answer is left out. */
export async function warmOtherPort(
  run: RunContext,
  warming: WarmUp,
  pods: Pod[],
  port: ServedPort,
): Promise<WarmPort | undefined> {
  const draft = { ...(await draftForOtherPort(port, run.prepared.requests)), port: port.serving!.port };
  const brief = { ...warming, patienceMs: Math.min(warming.patienceMs, otherPortPatienceMs) };
  const warm = (tried: Draft): Promise<WarmPort> => warmPort(run, brief, pods, port, [tried]);
  try {
    return await warm(draft).catch((error: unknown) => {
      const { request, reply: { status = 0, error: failure } = {} } = (error instanceof Unhealthy && error.tried) || {};
      if (!request || failure || status < 400 || status >= 500) throw error;
      return warm({ ...asDraft(request), expectStatus: [status] });
    });
  } catch (error) {
    if (!(error instanceof Unhealthy)) throw error;
    const reason = `since ${error.message.replace(/\.$/, '')}`;
    run.timeline.record('portLeftOut', { name: portName(port), reason });
    return undefined;
  }
}
