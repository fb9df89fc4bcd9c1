import type { EventEmitter } from 'node:events';
import type { Socket } from 'node:net';
import type { Request as BulkRequest } from 'autocannon';
import type { EndpointHistory } from './endpoints.ts';
import { dealer } from '../wire/mix.ts';
import { gatewayPorts, meanRestMs, suitsBulk, type Plan, type PlannedRequest, type Reply } from '../wire/plan.ts';
import { replyOfError, replyOfHeaders } from './protocols/connection.ts';
import type { Recorder } from './recorder.ts';
import { fromGateway, viaGateway } from './routes/gateway.ts';

/** One of autocannon's connections. */
interface Client extends EventEmitter {
  conn: Socket;
  /** Once it has sent this many requests, it ends instead of sending another. */
  responseMax?: number;
  destroy(): void;
}

type ClientClass = new (options: object) => Client;

const mostConnections = 4000;
const week = 7 * 86_400;

/**
 * Bulk load from autocannon, through the gateway. Gives the function that stops it and waits for what is in flight.
 *
 * Its connections are run one by one. Left to itself, autocannon does not count a reply that was cut short, reads the
 * next reply as the rest of it, and drops what is in flight when it stops.
 */
export function sendBulk(plan: Plan, endpoints: EndpointHistory, recorder: Recorder): () => Promise<void> {
  const requests = plan.requests.filter(suitsBulk);
  const next = dealer(requests, `${plan.keyPrefix}-bulk`);
  const pick = endpoints.picker(plan.lagMs);
  const stops = new Set<() => Promise<void>>();
  let stopped = false;

  function startConnection(Client: ClientClass, rate: number): void {
    if (stopped) return;
    const over = Promise.withResolvers<void>();
    let inFlight: ((reply: Reply) => void) | undefined;

    const request: BulkRequest = {
      setupRequest(defaults) {
        const { sent, done } = begin(next());
        const timer = setTimeout(() => end({ error: 'timeout' }), plan.timeoutMs);
        inFlight = (reply) => {
          inFlight = undefined;
          clearTimeout(timer);
          done(reply);
        };
        const { method, path, headers, body } = sent;
        return { ...defaults, method: method as 'GET', path, headers: { ...headers }, body };
      },
      onResponse(status, body, _context, headers) {
        inFlight?.({ ...replyOfHeaders(status, headers ?? {}), body });
        if (stopped) over.resolve();
      },
    };
    const client = new Client({
      hostname: '127.0.0.1',
      port: gatewayPorts.http,
      rate,
      timeout: week,
      requests: [request],
    });
    // Ahead of autocannon's own listeners, which would connect again.
    client.conn
      .prependListener('end', () => end({ error: 'cut' }))
      .prependListener('error', (error) => end(fromGateway(replyOfError(error))));

    function end(reply: Reply): void {
      inFlight?.(reply);
      over.resolve();
      client.destroy();
    }
    function stop(): Promise<void> {
      client.responseMax = 1;
      if (!inFlight) over.resolve();
      return over.promise;
    }
    stops.add(stop);
    void over.promise.then(() => {
      client.destroy();
      stops.delete(stop);
      // A new connection has a whole second's allowance.
      setTimeout(startConnection, 1000, Client, rate).unref();
    });
  }

  function begin(request: PlannedRequest) {
    const sentAt = performance.now();
    const endpoint = pick();
    const account = (reply: Reply): void => void recorder.reply('bulk', request, sentAt, reply, endpoint?.pod);
    // With nowhere to send it, nginx answers by itself.
    if (!endpoint) return { sent: request, done: () => account({ error: 'no-endpoint' }) };
    return { sent: viaGateway(plan, request, endpoint), done: recorder.sending(endpoint.pod, account) };
  }

  // @ts-expect-error The file has no types.
  const loading = import('autocannon/lib/httpClient.js') as Promise<{ default: ClientClass }>;
  void loading.then(({ default: Client }) => {
    // A connection waits for each reply, so it is given half of what it could send at rest.
    const atEase = Math.min(10, Math.floor(500 / meanRestMs(requests)));
    const ratePerConnection = Math.max(atEase, Math.ceil(plan.bulkRate / mostConnections));
    const count = Math.ceil(plan.bulkRate / ratePerConnection);
    for (let index = 0; index < count; index++) {
      const rate = Math.min(ratePerConnection, plan.bulkRate - index * ratePerConnection);
      // Each sends one burst a second, so they start spread over a second.
      setTimeout(startConnection, (index * 1000) / count, Client, rate).unref();
    }
  });
  return async () => {
    stopped = true;
    await Promise.all([...stops].map((stop) => stop()));
  };
}
