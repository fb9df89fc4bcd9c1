import { setTimeout as sleep } from 'node:timers/promises';
import type { Route, Write } from '../src/timeline/entries.ts';
import { sendBulk } from './bulk.ts';
import type { EndpointHistory } from './endpoints.ts';
import { dealer } from '../wire/mix.ts';
import { pace } from './pacer.ts';
import { isStream, type Plan } from '../wire/plan.ts';
import type { Recorder } from './recorder.ts';
import { freshRoute } from './routes/fresh.ts';
import { gatewayRoute } from './routes/gateway.ts';
import { holdStreams } from './routes/held.ts';
import { KeptRoute } from './routes/kept.ts';
import type { Sender } from './routes/route.ts';
import { fromOwnPort } from './source-ports.ts';

export type LedgerWrite = Write & { acknowledged: boolean };

/** Past this the service has stopped answering, and more sockets would only harm the agent. */
const mostInFlight = 5000;

/** An eased route still sends one probe in this many, so that it is never blind. */
const easedShare = 10;

/** Starts a plan's load. Gives the function that stops it, waits for what is in flight and lists the ledger's writes. */
export function startLoad(plan: Plan, endpoints: EndpointHistory, recorder: Recorder): () => Promise<LedgerWrite[]> {
  const senderFor = (route: Route): Sender => {
    if (route === 'kept') return new KeptRoute(plan, endpoints, recorder);
    if (route === 'gateway') return gatewayRoute(plan, endpoints, recorder);
    if (route === 'url') return freshRoute(() => plan.url!, plan.timeoutMs, plan.url!.prefix);
    return freshRoute(() => fromOwnPort(plan.service), plan.timeoutMs);
  };
  const routes = plan.routes.map((route) => ({
    route,
    inFlight: 0,
    eased: 0,
    sender: senderFor(route),
    next: dealer(plan.requests, `${plan.keyPrefix}-${route}`),
  }));
  const writes: LedgerWrite[] = [];
  let turn = 0;

  function probe(): boolean {
    const own = routes[turn++ % routes.length]!;
    const { route, sender, next, inFlight } = own;
    if (inFlight >= mostInFlight) return recorder.withheld('unsent');
    if (inFlight >= (plan.easeAt ?? Infinity) && ++own.eased % easedShare !== 0) return recorder.withheld('eased');
    const request = next();
    const at = performance.now();
    own.inFlight++;
    const sent = sender.send(request, (reply, pod, raced) => {
      own.inFlight--;
      if (raced) recorder.record('raced', { pod: raced.pod, ms: Math.round(raced.ms) }, at);
      if (reply.status === undefined && !reply.error) return;
      const acknowledged = recorder.reply(route, request, at, reply, pod);
      if (request.ledger && request.key) writes.push({ key: request.key, at, pod, acknowledged });
    });
    if (!sent) own.inFlight--;
    return sent;
  }

  endpoints.settle();
  const stops = [
    pace(plan.rate, probe, recorder),
    ...plan.requests
      .filter(isStream)
      .map((request, index) =>
        holdStreams(plan, dealer([request], `${plan.keyPrefix}-held${index}`), endpoints, recorder),
      ),
  ];
  const stopBulk = plan.bulkRate > 0 ? sendBulk(plan, endpoints, recorder) : undefined;
  return async () => {
    for (const stop of stops) stop();
    await stopBulk?.();
    while (routes.some(({ inFlight }) => inFlight > 0)) await sleep(5);
    for (const { sender } of routes) sender.close();
    return writes;
  };
}
