import type { V1Service } from '@kubernetes/client-node';
import type { Address, PortPlan } from '../../wire/plan.ts';
import type { Route } from '../../wire/routes.ts';
import { pathOf } from '../cluster/api/api.ts';
import { portName } from '../manifests/target/other-ports.ts';
import type { ServedPort } from '../manifests/types.ts';
import { poll } from '../support/poll.ts';
import type { Pod } from '../timeline/pods.ts';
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
  const addresses = pods.map(({ state }): Address => ({ host: state.ip!, port: podPort, tls }));
  const [found, ...byPod] = await Promise.all([
    api.get<V1Service>(pathOf(workload.namespace, 'services', port.service!.manifest.object.metadata.name)),
    ...pods.map(({ state }, index) =>
      Promise.all(drafts.map((draft) => firstSuccess(warming, state.name, addresses[index]!, draft))),
    ),
  ]);
  const requests = byPod[0]!.map((request, index) => ({
    ...request,
    index,
    restMs: Math.min(...byPod.map((successes) => successes[index]!.restMs)),
    readiness: isChosenReadiness(drafts[index]!, request, port),
  }));
  const address = addresses[0]!;
  const headless = found.spec!.clusterIP === 'None';
  const service = headless ? address : { host: found.spec!.clusterIP!, port: port.service!.port, tls };
  const [rate] = await Promise.all([
    prepared.rate ?? sustainableRate(warming, address, requests, pods.length),
    // Until kube-proxy has written its rules, a connection to the Service hangs.
    poll(async () => (await warming.agent.call('knock', service, 100)) === 'open', warming.patienceMs, signal, 10).then(
      () => firstSuccess(warming, 'the Service', service, asDraft(requests[0]!)),
    ),
  ]);
  const routes: Route[] = [...(headless ? [] : ['new' as const]), 'kept', 'gateway'];
  return { plan: { routes, requests, check: checkFor(requests, port), podPort, tls, service }, rate };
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
