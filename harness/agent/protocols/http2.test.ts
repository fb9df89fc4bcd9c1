import { constants, createSecureServer } from 'node:http2';
import { expect, test, vi } from 'vitest';
import { fake, grpcCall, patient, request, until } from '../testing/plans.ts';
import { closedAddress, grpcPod, http2Pod, httpPod, selfSigned } from '../testing/servers.ts';
import { Http2Connection } from './http2.ts';
import { ask } from './index.ts';

const get = request({ protocol: 'http2' });
const send = (connection, sent = get) => new Promise((done) => connection.send(sent, patient, done));
const answer = (stream) => void (stream.respond(), stream.end('ok'));
const midway = (act) => (stream) =>
  void (stream.respond(), stream.write('part', () => setImmediate(() => act(stream))));

test.for([
  ['a body', get, answer],
  ['no body', get, (stream) => stream.respond({}, { endStream: true })],
  ['a large body', get, (stream) => void (stream.respond(), stream.end(Buffer.alloc(5e6)))],
  ['HEAD', { ...get, method: 'HEAD' }, (stream) => stream.respond({ 'content-length': 9 })],
  [
    'early hints',
    get,
    (stream) => {
      stream.additionalHeaders({ ':status': 103 });
      answer(stream);
    },
  ],
  ['an upload that is not read', { ...get, method: 'POST', body: 'x'.repeat(1e6) }, answer],
])('a reply with %s succeeds', async ([, sent, handler]) => {
  const { address } = await http2Pod(handler);
  const reply = await ask(address, sent, patient);
  expect([reply.status, reply.error]).toEqual([200, undefined]);
});

test.for([
  ['a reset before the reply', (stream) => stream.close(constants.NGHTTP2_INTERNAL_ERROR)],
  ['a quiet reset before the reply', (stream) => stream.destroy()],
  ['a quiet reset in the body', midway((stream) => stream.destroy())],
  ['a session that is destroyed in the body', midway((stream) => stream.session.destroy())],
])('%s is a cut', async ([, handler]) => {
  const { address } = await http2Pod(handler);
  expect(await ask(address, get, patient)).toMatchObject({ error: 'cut' });
});

test.for([false, true])('a closed port is a refusal (TLS: %s)', async (tls) => {
  expect(await ask({ ...closedAddress, tls }, get, patient)).toMatchObject({ error: 'refused' });
});

test('a body that is shorter than it says fails', async () => {
  const objected = Promise.withResolvers();
  const { address } = await http2Pod((stream) => {
    stream.session
      .on('error', () => {})
      .on('close', objected.resolve)
      .on('goaway', objected.resolve);
    stream.respond({ 'content-length': 9 });
    stream.end('ok');
  });
  fake('setTimeout', 'clearTimeout');
  const reply = ask(address, get, patient);
  // Node objects to the server, and may tell its own caller nothing.
  await Promise.race([objected.promise, reply]);
  vi.advanceTimersByTime(patient.timeoutMs);
  expect(await reply).toHaveProperty('error');
});

test('a server of HTTP/1.1 fails', async () => {
  const { address } = await httpPod((_, reply) => reply.end());
  expect(await ask(address, get, patient)).toHaveProperty('error');
});

test('TLS negotiates HTTP/2, and the host is the authority', async () => {
  const names = [];
  const handler = (stream, headers) => {
    names.push(headers[':authority'], stream.session.socket.servername);
    answer(stream);
  };
  const { address } = await http2Pod(handler, { tls: true }, createSecureServer(selfSigned()));
  expect(await ask(address, { ...get, headers: { host: 'shop.test' } }, patient)).toMatchObject({ status: 200 });
  expect(names).toEqual(['shop.test', 'shop.test']);
});

test('silence is a timeout, and ends the connection', async () => {
  const handler = vi.fn<(...given: unknown[]) => void>();
  const { address } = await http2Pod(handler);
  fake('setTimeout', 'clearTimeout');
  const connection = new Http2Connection(address);
  const reply = send(connection);
  await until(() => handler.mock.calls.length > 0);
  vi.advanceTimersByTime(patient.timeoutMs);
  expect(await reply).toMatchObject({ error: 'timeout' });
  expect(connection.open).toBe(false);
});

test.for([
  ['GOAWAY is a goodbye', (session) => session.close(), {}],
  ['GOAWAY with an error is a cut', (session) => session.destroy(2), { error: 'cut', detail: 'missing-goaway' }],
  ['a bare close is a cut', (_, pod) => pod.kill(), { error: 'cut', detail: 'missing-goaway' }],
])('on an idle connection, %s', async ([, end, expected]) => {
  let session;
  const pod = await http2Pod((stream) => {
    session = stream.session.on('error', () => {});
    answer(stream);
  });
  const ended = vi.fn<(...given: unknown[]) => void>();
  const connection = new Http2Connection(pod.address, ended);
  await send(connection);
  end(session, pod);
  await until(() => pod.sockets[0].destroyed && !connection.open);
  expect(ended.mock.calls).toEqual([[expected]]);
});

test('a request that crosses a GOAWAY is refused, and one that came before it is answered', async () => {
  const held = [];
  const { address } = await http2Pod((stream) => held.push(stream));
  const connection = new Http2Connection(address);
  const before = send(connection);
  await until(() => held.length > 0);
  held[0].session.close();
  expect(await send(connection)).toMatchObject({ detail: 'REFUSED_STREAM' });
  answer(held[0]);
  expect(await before).toEqual({ status: 200, closing: true });
});

test('a request that is not yet written when a warning GOAWAY comes is refused', async () => {
  let session;
  const { address } = await http2Pod((stream) => {
    session = stream.session;
    answer(stream);
  });
  const connection = new Http2Connection(address);
  await send(connection);
  session.goaway(0, 2 ** 31 - 1);
  await new Promise(setImmediate);
  expect(await send(connection)).toMatchObject({ detail: 'REFUSED_STREAM' });
});

test('a gRPC call carries its message, and fails on any status but OK', async () => {
  const { address } = await grpcPod((call, done) =>
    done(String(call.request) === 'hello' ? null : { code: 14 }, call.request),
  );
  expect(await ask(address, grpcCall, patient)).not.toHaveProperty('error');
  expect(await ask(address, { ...grpcCall, body: '' }, patient)).toMatchObject({ error: 'status', detail: 'grpc-14' });
  expect(await ask(address, { ...grpcCall, path: '/a/b' }, patient)).toMatchObject({ detail: 'grpc-12' });
});

test.for([
  [200, 'cut'],
  [302, 'status'],
])('a %i with no gRPC status fails', async ([status, error]) => {
  const { address } = await http2Pod((stream) => stream.respond({ ':status': status }, { endStream: true }));
  expect(await ask(address, grpcCall, patient)).toMatchObject({ error });
});

test.for([
  ['SERVING', [8, 1], undefined],
  ['NOT_SERVING', [8, 2], 'NOT_SERVING'],
  ['UNKNOWN', [], 'NOT_SERVING'],
])("gRPC's health check answers %s", async ([, message, detail]) => {
  const { address } = await http2Pod((stream) => {
    stream.respond({ ':status': 200 }, { waitForTrailers: true });
    stream.on('wantTrailers', () => stream.sendTrailers({ 'grpc-status': 0 }));
    stream.end(Buffer.from([0, 0, 0, 0, message.length, ...message]));
  });
  const reply = await ask(address, { ...grpcCall, path: '/grpc.health.v1.Health/Check' }, patient);
  expect([reply.error, reply.detail]).toEqual([detail && 'status', detail]);
});
