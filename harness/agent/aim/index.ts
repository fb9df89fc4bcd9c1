import { dealer } from '../../wire/mix.ts';
import type { StoppingPod } from '../../wire/plan.ts';
import { isHttp2, isStream } from '../../wire/protocols.ts';
import type { EndpointHistory } from '../endpoints.ts';
import type { GatewayRoute } from '../routes/gateway.ts';
import type { ReusingClient } from '../routes/reuse.ts';
import { probeBackToBack } from './back-to-back.ts';
import { probeEndOfLag } from './end-of-lag.ts';
import { holdRequests } from './held-requests.ts';
import { probeIdleConnection } from './idle-connection.ts';
import type { PortLoad } from './port-load.ts';

/**
 * A fault lasts milliseconds and comes at a known time, so steady probes would meet it by luck. These go to one pod at
 * the end of its lag, and around its signal. Gives the function that aims at a pod, and ends once the pod has.
 */
export function aimProbes(
  load: PortLoad,
  endpoints: EndpointHistory,
  client: ReusingClient,
  gateway: GatewayRoute | undefined,
): (pod: StoppingPod) => Promise<unknown> {
  const { requests, check, keyPrefix, aimIntervalMs } = load.plan;
  if (aimIntervalMs === undefined) return async () => {};
  const atLagEnd = dealer(requests, `${keyPrefix}-lag`);
  if (gateway) endpoints.onLeave((left, at) => void probeEndOfLag(load, gateway, left, at, atLagEnd));

  const brief = requests.filter((request) => check && !isStream(request) && isHttp2(request) === isHttp2(check));
  const slowest = brief.toSorted((one, other) => (one.restMs ?? 0) - (other.restMs ?? 0)).at(-1);
  if (!slowest) return async () => {};
  // In a mix, the slowest request has a connection to itself, so that it is sure to be in flight.
  const mixes = brief.length > 1 ? [brief.filter((request) => request !== slowest), [slowest]] : [brief];
  const dealers = mixes.map((mix, index) => dealer(mix, `${keyPrefix}-aimed${index}`));
  const afterIdling = dealer(brief, `${keyPrefix}-idle`);
  return (pod) => {
    const busy = Promise.all(dealers.map((next) => probeBackToBack(load, client, pod, next)));
    return Promise.all([holdRequests(load, pod), busy, probeIdleConnection(load, client, pod, afterIdling, busy)]);
  };
}
