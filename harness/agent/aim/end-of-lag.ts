import type { Endpoint, PlannedRequest } from '../../wire/plan.ts';
import type { GatewayRoute } from '../routes/gateway.ts';
import type { PortLoad } from './port-load.ts';
import { waitUntil } from './wait.ts';

const spanMs = 250;
/** Each request costs the pod a new connection. */
const leastIntervalMs = 10;

/** Sends to a pod through the gateway, one request after another, for the last moments that the gateway lists it. */
export async function probeEndOfLag(
  { plan, signal, probe }: PortLoad,
  gateway: GatewayRoute,
  endpoint: Endpoint,
  leftAt: number,
  nextRequest: () => PlannedRequest,
): Promise<void> {
  const endsAt = leftAt + plan.lagMs;
  const intervalMs = Math.max(leastIntervalMs, plan.aimIntervalMs ?? Infinity);
  await waitUntil(endsAt - spanMs, signal);
  while (!signal.aborted && performance.now() < endsAt) {
    const [request, at] = [nextRequest(), performance.now()];
    await probe('gateway', request, (answered) => gateway.sendTo(endpoint, request, answered));
    await waitUntil(at + intervalMs, signal);
  }
}
