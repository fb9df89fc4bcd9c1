import { setMaxListeners } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { dealer, type KeyedRequest } from '../wire/mix.ts';
import type { LedgerWrite } from '../wire/outcomes.ts';
import { addressOf, type Plan, type StoppingPod } from '../wire/plan.ts';
import { isStream } from '../wire/protocols.ts';
import { dialPods, type Route } from '../wire/routes.ts';
import { aimProbes } from './aim/index.ts';
import type { PortLoad } from './aim/port-load.ts';
import { sendBulk } from './bulk.ts';
import { easing } from './easing.ts';
import type { EndpointHistory } from './endpoints.ts';
import { measureIdleTimeout } from './idle-timeout.ts';
import { pace } from './pacer.ts';
import type { Recorder } from './recorder.ts';
import { freshRoute } from './routes/fresh.ts';
import { gatewayRoute } from './routes/gateway.ts';
import { KeptRoute } from './routes/kept.ts';
import { resolving } from './routes/resolve.ts';
import type { Answered, Sender } from './routes/route.ts';
import { holdStreams } from './routes/streams.ts';
import { fromOwnPort } from './source-ports.ts';

export interface Load {
  aim(pod: StoppingPod): void;
  /** Waits for what is in flight, and lists the ledger's writes. */
  stop(this: void): Promise<LedgerWrite[]>;
}

/** Past this the service has stopped answering, and more sockets would only harm the agent. */
const mostInFlight = 15_000;

export function startLoad(whole: Plan, endpoints: EndpointHistory, recorder: Recorder): Load {
  const stopped = new AbortController();
  setMaxListeners(0, stopped.signal);
  const admits = easing(whole, endpoints, recorder);
  const writes: LedgerWrite[] = [];
  let inFlight = 0;

  /** Sends one request by `send`, and accounts for it. Gives false if it did not go out. */
  function probe(route: Route, request: KeyedRequest, send: (answered: Answered) => boolean, then?: Answered): boolean {
    const at = performance.now();
    inFlight++;
    const sent = send((reply, pod, retried) => {
      inFlight--;
      let acknowledged = recorder.reply(route, request, at, reply, pod);
      if (retried) acknowledged = recorder.reply(route, request, at, retried.reply, retried.pod);
      if (request.ledger && request.key) writes.push({ key: request.key, at, pod: retried?.pod ?? pod, acknowledged });
      then?.(reply);
    });
    if (!sent) inFlight--;
    return sent;
  }

  function startPort(plan: Plan) {
    const { requests, keyPrefix, timeoutMs, url } = plan;
    const port = requests[0]?.port;
    const kept = new KeptRoute(plan, endpoints, recorder, admits);
    const gateway = plan.routes.includes('gateway') ? gatewayRoute(plan, endpoints, recorder, admits) : undefined;
    const senders: Partial<Record<Route, Sender>> = {
      kept,
      gateway,
      new: freshRoute(() => fromOwnPort(plan.service), timeoutMs, admits),
      url: url && freshRoute(resolving(url), timeoutMs, admits, url.prefix),
    };
    const load: PortLoad = {
      plan,
      port,
      recorder,
      signal: stopped.signal,
      addressOf: (endpoint) => addressOf(endpoint, plan),
      accepts: (pod) => (recorder.observed(pod, 'port', port) ?? 'open') === 'open',
      // Docker's port proxy accepts for a container that no longer does, and then hangs up.
      hasClosed: (pod) =>
        recorder.observed(pod, 'port', port) === 'refused' ||
        (plan.standalone === true && recorder.observed(pod, 'answer') === 'cut'),
      probe: (route, request, send) =>
        new Promise((done) => probe(route, request, (answered) => (send(answered), true), done)),
    };
    return {
      aim: aimProbes(load, endpoints, kept.client, gateway),
      turns: plan.routes.map((route) => ({
        route,
        sender: senders[route]!,
        next: dealer(requests, `${keyPrefix}-${route}`),
      })),
      stops: requests
        .filter((request) => isStream(request) && plan.routes.includes('kept'))
        .map((request, index) =>
          holdStreams(plan, dealer([request], `${keyPrefix}-held${index}`), endpoints, recorder),
        ),
    };
  }

  endpoints.settle();
  const others = (whole.otherPorts ?? []).map((other) => ({
    ...other,
    keyPrefix: `${whole.keyPrefix}-${other.podPort}`,
  }));
  const ports = [{}, ...others].map((own) => startPort({ ...whole, ...own }));
  const turns = ports.flatMap((port) => port.turns);
  const aims: Promise<unknown>[] = [];
  let turn = 0;

  function takeTurn(): boolean {
    const { route, sender, next } = turns[turn++ % turns.length]!;
    if (inFlight >= mostInFlight) return recorder.withheld('unsent');
    const request = next();
    return probe(route, request, (answered) => sender.send(request, answered));
  }

  const stops = [
    pace(whole.rate, takeTurn, recorder),
    ...(dialPods(whole.routes) ? [measureIdleTimeout(whole, endpoints, recorder)] : []),
    ...ports.flatMap((port) => port.stops),
  ];
  const stopBulk = whole.bulkRate > 0 ? sendBulk(whole, endpoints, recorder) : undefined;
  return {
    aim: (pod) => void aims.push(...ports.map(({ aim }) => aim(pod))),
    async stop() {
      stopped.abort();
      for (const stop of stops) stop();
      await Promise.all([stopBulk?.(), ...aims]);
      while (inFlight > 0) await sleep(5);
      for (const { sender } of turns) sender.close();
      return writes;
    },
  };
}
