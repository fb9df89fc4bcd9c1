import { once } from 'node:events';
import { createServer, type IncomingMessage } from 'node:http';
import { type AddressInfo, Server as TcpServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export interface Reply {
  status: number;
  body: unknown;
}

/** Turns its errors into replies, and never rejects. */
export type Handler = (request: IncomingMessage) => Promise<Reply>;

export interface HttpServer {
  port: number;
  /** Resolves when the last connection has ended. Those still open at the deadline are cut. */
  drain: (deadline: AbortSignal) => Promise<void>;
}

/** How long the port stays open, so that a health checker can see readiness fail. */
const lingerMs = 500;
/** How long no request must come before idle connections are dropped. One that is reused is told to close instead. */
const idleMs = 1500;
/** Above a balancer's usual 60 s, so that at rest it is the client that closes an idle connection. */
const keepAliveTimeout = 75_000;

export async function listen(port: number, handle: Handler, stopping: AbortSignal): Promise<HttpServer> {
  const server = createServer({ keepAliveTimeout }, (request, response) => {
    void handle(request).then(({ status, body }) => {
      // Decided at the reply, to cover requests that began before the signal. Without it a busy connection never ends.
      if (stopping.aborted) response.setHeader('connection', 'close');
      response.statusCode = status;
      response.setHeader('content-type', 'application/json').end(JSON.stringify(body));
    });
  });
  await once(server.listen(port), 'listening');

  return {
    port: (server.address() as AddressInfo).port,
    async drain(deadline) {
      deadline.addEventListener('abort', () => server.closeAllConnections());
      await sleep(lingerMs);
      // HTTP's own close() also drops idle connections at once, which fails a request that is just being sent on one.
      TcpServer.prototype.close.call(server);
      const sweep = setInterval(() => server.closeIdleConnections(), idleMs);
      // A client may be working through a large pool. Each request ends its connection, so this cannot go on for ever.
      server.on('request', () => sweep.refresh());
      await once(server, 'close');
      clearInterval(sweep);
    },
  };
}
