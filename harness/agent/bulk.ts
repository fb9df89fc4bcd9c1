import type { Client, Instance, Request as BulkRequest } from 'autocannon';
import type { EndpointHistory } from './endpoints.ts';
import { dealer } from '../wire/mix.ts';
import { gatewayPorts, meanRestMs, suitsBulk, type Plan, type Reply, type Request } from '../wire/plan.ts';
import { replyOfHeaders } from './protocols/connection.ts';
import { outgoing } from './protocols/outgoing.ts';
import type { Recorder } from './recorder.ts';
import { fromGateway, viaGateway } from './routes/gateway.ts';

type Autocannon = typeof import('autocannon');

/** Begins a request: gives what to send, and the function that accounts for its reply. */
type Begin = () => { sent: Request; done(this: void, reply: Reply): void };

interface Batch {
  /** Resolves once the batch has stopped, and nothing of it is in flight. */
  over: Promise<void>;
  stop(): void;
}

const mostConnections = 4000;
const mostBatches = 10;
const longestTimerSeconds = 24 * 86_400;

/** Bulk load from autocannon, through the gateway. Gives the function that stops it and waits for what is in flight. */
export function sendBulk(plan: Plan, endpoints: EndpointHistory, recorder: Recorder): () => Promise<void> {
  const requests = plan.requests.filter(suitsBulk);
  const next = dealer(requests, `${plan.keyPrefix}-bulk`);
  const pick = endpoints.picker(plan.lagMs);
  const batches = new Set<Batch>();
  let stopped = false;

  const begin: Begin = () => {
    const [request, sentAt, endpoint] = [next(), performance.now(), pick()];
    const account = (reply: Reply): void => void recorder.reply('bulk', request, sentAt, reply, endpoint?.pod);
    // With nowhere to send it, nginx answers by itself.
    if (!endpoint) return { sent: request, done: () => account({ error: 'no-endpoint' }) };
    return { sent: viaGateway(plan, request, endpoint), done: recorder.sending(endpoint.pod, account) };
  };

  function keepSending(autocannon: Autocannon, connections: number, overallRate: number): void {
    if (stopped) return;
    const batch = startBatch(autocannon, { connections, overallRate }, plan.timeoutMs, begin);
    batches.add(batch);
    void batch.over.then(() => {
      batches.delete(batch);
      // A new connection has a whole second's allowance.
      setTimeout(keepSending, 1000, autocannon, connections, overallRate).unref();
    });
  }

  void import('autocannon').then(({ default: autocannon }) => {
    // A connection waits for each reply, so it is given half of what it could send at rest.
    const atEase = Math.min(10, Math.floor(500 / meanRestMs(requests)));
    const ratePerConnection = Math.max(atEase, Math.ceil(plan.bulkRate / mostConnections));
    const count = Math.min(mostBatches, Math.ceil(plan.bulkRate / ratePerConnection));
    for (let index = 0; index < count; index++) {
      const rate = Math.floor((plan.bulkRate + index) / count);
      // Each sends one burst a second, so they start spread over a second.
      setTimeout(keepSending, (index * 1000) / count, autocannon, Math.ceil(rate / ratePerConnection), rate).unref();
    }
  });
  return async () => {
    stopped = true;
    for (const batch of batches) batch.stop();
    await Promise.all([...batches].map(({ over }) => over));
  };
}

/**
 * One run of autocannon. After a reply that was cut short, it reads the next as the rest of it, so the batch then stops.
 * It also drops what is in flight when it stops. So until that has ended, it sends only what nginx answers by itself.
 */
function startBatch(autocannon: Autocannon, size: object, timeoutMs: number, begin: Begin): Batch {
  const over = Promise.withResolvers<void>();
  let [inFlight, stopping] = [0, false];

  function stop(): void {
    stopping = true;
    if (inFlight === 0) over.resolve();
  }

  function setupClient(client: Client): void {
    let end: ((reply: Reply) => void) | undefined;
    let hasHeaders = false;
    function breakOff(reply: Reply): void {
      end?.(reply);
      stop();
    }
    const request: BulkRequest = {
      setupRequest(defaults) {
        // It asks for another before the reply only when the connection has ended.
        if (end) breakOff(fromGateway({ error: 'cut', unanswered: hasHeaders ? undefined : false }));
        if (stopping) return { ...defaults, method: 'GET', path: '/', headers: {}, body: '' };
        const { sent, done } = begin();
        const timer = setTimeout(breakOff, timeoutMs, { error: 'timeout' });
        [hasHeaders, inFlight] = [false, inFlight + 1];
        end = (reply) => {
          [end, inFlight] = [undefined, inFlight - 1];
          clearTimeout(timer);
          done(reply);
          if (stopping) stop();
        };
        const { method, path, headers, body } = outgoing(sent);
        return { ...defaults, method: method as 'GET', path, headers: { ...headers }, body };
      },
      onResponse: (status, body, _context, headers) => end?.({ ...replyOfHeaders(status, headers ?? {}), body }),
    };
    client.on('headers', () => (hasHeaders = true)).setRequests([request]);
  }

  const options = {
    ...size,
    url: `http://127.0.0.1:${gatewayPorts.http}`,
    duration: longestTimerSeconds,
    timeout: longestTimerSeconds,
    ignoreCoordinatedOmission: true,
    skipAggregateResult: true,
    setupClient,
  };
  const instance: Instance = autocannon(options, () => {});
  return { over: over.promise.then(() => instance.stop()), stop };
}
