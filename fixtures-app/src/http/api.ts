import type { IncomingMessage } from 'node:http';
import { setTimeout as sleep } from 'node:timers/promises';
import { config } from '../config.ts';
import { log } from '../log.ts';
import type { OrderStore } from '../orders/store.ts';
import { checkedText, decodeSegment, readNewOrder, RequestError } from './request.ts';
import type { Handler, Reply } from './server.ts';

const latestCount = 10;
/** Stands for a slow query, so that a shutdown has requests in flight to wait for. */
const reportMs = 1500;

const ok = (body: unknown): Reply => ({ status: 200, body });
const failure = (status: number, error: string): Reply => ({ status, body: { error } });

export function api(orders: OrderStore, isReady: () => boolean): Handler {
  async function route(request: IncomingMessage): Promise<Reply> {
    const url = URL.parse(request.url ?? '', 'http://localhost');
    if (!url) return failure(400, 'the URL is malformed');
    const endpoint = `${request.method} ${url.pathname}`;

    switch (endpoint) {
      case 'GET /':
        return ok({ name: 'order-service', version: config.version });
      case 'GET /health/live':
        return ok({ live: true });
      case 'GET /health/ready':
        return isReady() ? ok({ ready: true }) : { status: 503, body: { ready: false } };
      case 'POST /orders': {
        const { order, created } = await orders.add(await readNewOrder(request));
        return { status: created ? 201 : 200, body: order };
      }
      case 'GET /orders': {
        const key = url.searchParams.get('key');
        return ok(await (key === null ? orders.latest(latestCount) : orders.withKey(checkedText('key', key))));
      }
      case 'GET /reports/sales':
        await sleep(reportMs);
        return ok({ orders: await orders.count() });
    }

    const key = /^GET \/deliveries\/(.+)$/.exec(endpoint)?.[1];
    if (key) return ok(await orders.deliveries(checkedText('key', decodeSegment(key))));

    const id = /^GET \/orders\/([\w-]+)$/.exec(endpoint)?.[1];
    const order = id && (await orders.get(id));
    return order ? ok(order) : failure(404, 'not found');
  }

  return (request) =>
    route(request).catch((err: unknown) => {
      if (err instanceof RequestError) return failure(err.status, err.message);
      // All else that can fail is the store. With an Idempotency-Key the client may safely try again.
      log.error({ error: String(err) }, 'request failed');
      return failure(503, 'orders are unavailable');
    });
}
