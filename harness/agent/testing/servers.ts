import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer as createHttpServer } from 'node:http';
import { createServer as createHttp2Server } from 'node:http2';
import { createServer } from 'node:net';
import { Server as GrpcServer, ServerCredentials } from '@grpc/grpc-js';
import { onTestFinished } from 'vitest';
import { WebSocketServer } from 'ws';
import { hostPort } from '../../wire/plan.ts';

/** Runs a server until the test ends. Pods of one workload share a port, so one is on ::1: macOS has no 127.0.0.2. */
export async function listen(server, { host = '127.0.0.1', port = 0, tls = false } = {}) {
  const sockets = [];
  server.on('connection', (socket) => sockets.push(socket.on('error', () => {})));
  await once(server.listen(port, host), 'listening');
  const kill = () => {
    server.close();
    for (const socket of sockets) socket.destroy();
  };
  onTestFinished(kill);
  return { server, sockets, kill, address: { host, port: server.address().port, tls } };
}

export const httpPod = (handler, at) => listen(createHttpServer({ keepAliveTimeout: 0 }, handler), at);

/** Calls `answer` for each piece of a request that arrives. */
export const rawPod = (answer, at) =>
  listen(
    createServer((socket) => socket.on('data', (data) => answer(socket, String(data)))),
    at,
  );

export function http2Pod(handler, at, server = createHttp2Server()) {
  server.on('stream', (stream, headers) => {
    stream.on('error', () => {});
    handler(stream, headers);
  });
  return listen(server, at);
}

export async function webSocketPod(at, server = createHttpServer()) {
  const { clients } = new WebSocketServer({ server });
  return { ...(await listen(server, at)), clients };
}

export async function eventStreamPod(at) {
  const replies = new Set();
  const pod = await httpPod((_, reply) => {
    replies.add(reply.on('close', () => replies.delete(reply)));
    reply.writeHead(200, { 'content-type': 'text/event-stream' }).write('data: hello\n\n');
  }, at);
  return { ...pod, replies };
}

/** Serves /test.Echo/Say, whose messages are plain bytes. */
export async function grpcPod(handler, { host = '127.0.0.1', port = 0 } = {}) {
  const server = new GrpcServer();
  const same = (bytes) => bytes;
  server.register('/test.Echo/Say', handler, same, same, 'unary');
  const bound = await new Promise((resolve, reject) =>
    server.bindAsync(hostPort(host, port), ServerCredentials.createInsecure(), (error, found) =>
      error ? reject(error) : resolve(found),
    ),
  );
  onTestFinished(() => server.forceShutdown());
  return { server, address: { host, port: bound, tls: false } };
}

/** An address that refuses. Its port is below those that a test's server can be given. */
export const closedAddress = { host: '127.0.0.1', port: 9, tls: false };

export function selfSigned() {
  const args = 'req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout - -subj /CN=test'.split(' ');
  const pem = execFileSync('openssl', args, { stdio: 'pipe' });
  return { key: pem, cert: pem };
}
