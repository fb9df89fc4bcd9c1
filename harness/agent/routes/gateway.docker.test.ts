import { once } from 'node:events';
import { readFile } from 'node:fs/promises';
import { createSecureServer } from 'node:http2';
import { createServer as createTlsServer } from 'node:https';
import { createServer } from 'node:net';
import { GenericContainer, Wait } from 'testcontainers';
import { beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { stockImage } from '../../src/support/images.ts';
import { sendBulk } from '../bulk.ts';
import { gatewayPorts } from '../../wire/plan.ts';
import { grpcCall, planFor, request, scene, until } from '../testing/plans.ts';
import {
  closedAddress,
  eventStreamPod,
  grpcPod,
  http2Pod,
  httpPod,
  listen,
  rawPod,
  selfSigned,
  webSocketPod,
} from '../testing/servers.ts';
import { knock } from '../pod-poller.ts';
import { gatewayRoute } from './gateway.ts';

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  server.close();
  return port;
}

beforeAll(async () => {
  let content = await readFile(new URL('../../../k8s/gateway.conf', import.meta.url), 'utf8');
  for (const [name, port] of Object.entries(gatewayPorts)) {
    content = content.replace(`:${port} `, `:${(gatewayPorts[name] = await freePort())} `);
  }
  const nginx = await new GenericContainer(stockImage('nginx'))
    .withNetworkMode('host')
    .withUser('65532')
    .withCopyContentToContainer([{ content, target: '/gateway.conf' }])
    .withEntrypoint(['nginx', '-e', 'stderr', '-c', '/gateway.conf'])
    .withWaitStrategy(Wait.forSuccessfulCommand('test -s /tmp/nginx.pid'))
    .start();
  await vi.waitUntil(async () => (await knock({ host: '127.0.0.1', port: gatewayPorts.http2 })) === 'open', 30_000);
  return () => nginx.stop();
});

/** Gives a function that sends through nginx to this pod. */
function routeTo(pod) {
  const { endpoints, recorder } = scene(pod);
  const route = gatewayRoute(planFor(pod.address), endpoints, recorder, () => true);
  onTestFinished(() => route.close());
  return (sent) =>
    new Promise((done) =>
      route.send(sent, ({ status, error, detail }) => done(error === 'status' ? { error, detail } : { status, error })),
    );
}

const protocols = ['http', 'http2', 'grpc', 'websocket', 'sse'];
const requestOf = (protocol) => (protocol === 'grpc' ? grpcCall : request({ protocol }));
const answer = (stream) => void (stream.respond(), stream.end('ok'));

describe.for(protocols)('%s', (protocol) => {
  test.for([false, true])('a closed port is a refusal (TLS: %s)', async (tls) => {
    const send = routeTo({ address: { ...closedAddress, tls } });
    expect(await send(requestOf(protocol))).toEqual({ status: 502, error: 'refused' });
  });

  test.for(['end', 'resetAndDestroy'])('%s before the reply is a cut, and is not tried again', async (how) => {
    const pod = await rawPod((socket) => socket[how]());
    expect(await routeTo(pod)(requestOf(protocol))).toEqual({ status: 502, error: 'cut' });
    expect(pod.sockets).toHaveLength(1);
  });
});

test.for(['http', 'websocket', 'sse'])("%s: the pod's own 502 is its answer", async (protocol) => {
  const pod = await httpPod((_, reply) => reply.writeHead(502).end());
  expect(await routeTo(pod)(request({ protocol }))).toEqual({ status: 502 });
});

test("http2: the pod's own 502 is its answer", async () => {
  const pod = await http2Pod((stream) => stream.respond({ ':status': 502 }, { endStream: true }));
  expect(await routeTo(pod)(requestOf('http2'))).toEqual({ status: 502 });
});

test('http: the request arrives as it was written, over TLS too', async () => {
  const arrivals = [];
  const handler = async (sent, reply) => {
    const { url, headers, socket } = sent;
    arrivals.push({ url, headers, name: socket.servername, body: (await sent.toArray()).join('') });
    reply.end(Buffer.alloc(5e6));
  };
  const headers = { host: 'shop.test', a_b: '1', 'a.b': '2' };
  const sent = request({ method: 'POST', path: '/a//%2F?b=%20', headers, body: 'x'.repeat(2e6) });
  for (const pod of [await httpPod(handler), await listen(createTlsServer(selfSigned(), handler), { tls: true })]) {
    expect(await routeTo(pod)(sent)).toEqual({ status: 200 });
  }
  const expected = { url: sent.path, headers, body: sent.body };
  expect(arrivals).toMatchObject([expected, { ...expected, name: 'shop.test' }]);
  expect(arrivals[0].headers).not.toHaveProperty('x-no502-to');
});

test.for([
  ['a length', 'content-length: 9\r\n\r\npart'],
  ['chunks', 'transfer-encoding: chunked\r\n\r\n4\r\npart\r\n'],
])('http: a body with %s that stops short is a cut, and the next request is not harmed', async ([, rest]) => {
  const pod = await rawPod((socket, data) =>
    socket.end(`HTTP/1.1 200 OK\r\n${data.includes('/cut') ? rest : '\r\nok'}`),
  );
  const send = routeTo(pod);
  for (let round = 0; round < 5; round++) {
    expect(await send(request({ path: '/cut' }))).toMatchObject({ error: 'cut' });
    expect(await send(request())).toEqual({ status: 200 });
    expect(await send(request({ method: 'HEAD' }))).toEqual({ status: 200 });
  }
});

test('http2: the request keeps its host, over TLS too', async () => {
  const names = [];
  const handler = (stream, headers) => {
    names.push(headers[':authority'] ?? headers.host);
    answer(stream);
  };
  for (const pod of [
    await http2Pod(handler),
    await http2Pod(handler, { tls: true }, createSecureServer(selfSigned())),
  ]) {
    expect(await routeTo(pod)(request({ protocol: 'http2', headers: { host: 'shop.test' } }))).toEqual({ status: 200 });
  }
  expect(names).toEqual(['shop.test', 'shop.test']);
});

test.for([
  ['its stream', (stream) => stream.destroy()],
  ['its session', (stream) => stream.session.destroy()],
])('http2: a body that ends with %s is a cut', async ([, end]) => {
  const pod = await http2Pod(
    (stream) => void (stream.respond(), stream.write('part', () => setImmediate(() => end(stream)))),
  );
  expect(await routeTo(pod)(requestOf('http2'))).toMatchObject({ error: 'cut' });
});

test('http2: many requests at once all pass', async () => {
  const send = routeTo(await http2Pod(answer));
  const replies = await Promise.all(
    Array.from({ length: 300 }, () => send({ ...requestOf('http2'), method: 'POST', body: 'x' })),
  );
  expect(replies).toEqual(Array(300).fill({ status: 200 }));
});

test.for([
  ['tryShutdown', { status: 200 }],
  ['forceShutdown', { status: 502, error: 'cut' }],
])('grpc: a call in flight during %s gives %j', async ([how, expected]) => {
  const pod = await grpcPod((call, done) => {
    pod.server[how](() => {});
    setTimeout(() => done(null, call.request), 20);
  });
  expect(await routeTo(pod)(grpcCall)).toEqual(expected);
});

test("grpc: the pod's own error is its answer", async () => {
  const pod = await grpcPod((_, done) => done({ code: 14 }));
  expect(await routeTo(pod)(grpcCall)).toEqual({ error: 'status', detail: 'grpc-14' });
});

test('streams open through it, and are closed again', async () => {
  const secure = await webSocketPod({ tls: true }, createTlsServer(selfSigned()));
  const [plain, events] = [await webSocketPod(), await eventStreamPod()];
  for (const pod of [plain, secure]) expect(await routeTo(pod)(requestOf('websocket'))).toEqual({ status: 101 });
  expect(await routeTo(events)(requestOf('sse'))).toEqual({ status: 200 });
  await until(() => plain.clients.size + secure.clients.size + events.replies.size === 0);
});

test('bulk load accounts for each request, cut or not', async () => {
  let [arrived, whole] = [0, 0];
  const pod = await httpPod((_, reply) => {
    const fate = ++arrived % 7;
    if (fate === 0) reply.write('part', () => reply.destroy());
    else if (fate === 1) reply.destroy();
    else reply.end(String(++whole));
  });
  const { endpoints, recorder, count } = scene(pod);
  const stop = sendBulk(planFor(pod.address, { bulkRate: 200 }), endpoints, recorder);
  await until(() => arrived >= 50);
  await stop();
  expect([count('served'), count('failed', ({ error }) => error === 'cut')]).toEqual([whole, arrived - whole]);
});

test('a header of 64 KiB passes through', async () => {
  const pod = await httpPod((_, reply) => reply.setHeader('x-long', 'a'.repeat(64 << 10)).end());
  expect(await routeTo(pod)(request())).toEqual({ status: 200 });
});
