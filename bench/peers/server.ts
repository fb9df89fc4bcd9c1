import { once } from 'node:events';
import { createServer } from 'node:http';
import { Server, type AddressInfo } from 'node:net';
import type { Outage } from './outages.ts';

export interface TestServer extends Disposable {
  port: number;
  /** Settles at the first request. */
  reached: Promise<unknown>;
  requests(): number;
}

/** A server on loopback that answers at once: with 200, or during an outage with its status. At `closeMs` it closes its port, and goes on with the connections that it has. */
export async function startServer(outages: Outage[] = [], closeMs = Infinity): Promise<TestServer> {
  let requests = 0;
  let startedAt: number | undefined;
  let next = 0;
  const server = createServer((_, reply) => {
    requests++;
    const ms = performance.now() - (startedAt ??= performance.now());
    if (ms >= closeMs && server.listening) Server.prototype.close.call(server);
    let outage = outages[next];
    while (outage && ms >= outage.fromMs + outage.lengthMs) outage = outages[++next];
    reply.statusCode = outage && ms >= outage.fromMs ? outage.status : 200;
    reply.end('ok');
  });
  await once(server.listen({ host: '127.0.0.1', port: 0, backlog: 4096 }), 'listening');
  return {
    port: (server.address() as AddressInfo).port,
    reached: once(server, 'request'),
    requests: () => requests,
    [Symbol.dispose]: () => server.close().closeAllConnections(),
  };
}
