import { createServer } from 'node:https';
import { expect, test, vi } from 'vitest';
import { fake, patient, request, until } from '../testing/plans.ts';
import { closedAddress, httpPod, listen, rawPod, selfSigned } from '../testing/servers.ts';
import { Http1Connection } from './http1.ts';
import { ask } from './index.ts';

const ok = 'HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok';
const send = (connection, fields) => new Promise((done) => connection.send(request(fields), patient, done));

test.for([
  ['a reset', (socket) => socket.resetAndDestroy(), 'cut'],
  ['a close before the reply', (socket) => socket.end(), 'cut'],
  ['a close in the headers', (socket) => socket.end('HTTP/1.1 200 OK\r\nconte'), 'cut'],
  ['a short body', (socket) => socket.end(ok.slice(0, -1)), 'cut'],
  [
    'a short body on a closing connection',
    (socket) => socket.end('HTTP/1.1 200 OK\r\nconnection: close\r\ncontent-length: 9\r\n\r\nok'),
    'cut',
  ],
  [
    'a missing last chunk',
    (socket) => socket.end('HTTP/1.1 200 OK\r\nconnection: close\r\ntransfer-encoding: chunked\r\n\r\n2\r\nok\r\n'),
    'cut',
  ],
  ['a close after early hints', (socket) => socket.end('HTTP/1.1 103 Early Hints\r\n\r\n'), 'cut'],
  ['another protocol', (socket) => socket.end('-ERR unknown command\r\n'), 'invalid'],
])('%s fails', async ([, answer, error]) => {
  const { address } = await rawPod(answer);
  expect(await ask(address, request(), patient)).toMatchObject({ error });
});

test.for([
  ['a body that ends with the connection', 'HTTP/1.0 200 OK\r\n\r\nok', 200],
  ['early hints and then a reply', `HTTP/1.1 103 Early Hints\r\nlink: </a>\r\n\r\n${ok}`, 200],
  ['a 304 that states a length', 'HTTP/1.1 304 Not Modified\r\ncontent-length: 9\r\n\r\n', 304],
  ['large headers', `HTTP/1.1 204 No Content\r\nbig: ${'x'.repeat(60_000)}\r\n\r\n`, 204],
  ['an error status', 'HTTP/1.1 503 Unavailable\r\ncontent-length: 0\r\n\r\n', 503],
])('%s is an answer', async ([, text, status]) => {
  const { address } = await rawPod((socket) => socket.end(text));
  expect(await ask(address, request(), patient)).toEqual({ status, closing: false });
});

test('a reset in a body that has no length is a cut', async () => {
  const pod = await rawPod((socket) => socket.write('HTTP/1.0 200 OK\r\n\r\npart'));
  const reply = ask(pod.address, request(), patient);
  await until(() => pod.sockets[0]?.bytesWritten > 0);
  // Two turns of the event loop, in which the part is read.
  for (const _ of [1, 2]) await new Promise(setImmediate);
  pod.sockets[0].resetAndDestroy();
  expect(await reply).toMatchObject({ error: 'cut', detail: 'ECONNRESET' });
});

test.for([false, true])('a closed port is a refusal (TLS: %s)', async (tls) => {
  expect(await ask({ ...closedAddress, tls }, request(), patient)).toMatchObject({ error: 'refused' });
});

test('a source port that is taken is no fault of the server', async () => {
  const { address } = await httpPod((_, reply) => reply.end());
  expect(await ask({ ...address, localPort: address.port }, request(), patient)).toMatchObject({ unsent: true });
});

test.for(['', ok.slice(0, -1)])('silence after %j is a timeout, and ends the connection', async (text) => {
  const pod = await rawPod((socket) => socket.write(text));
  fake('setTimeout', 'clearTimeout');
  const reply = ask(pod.address, request(), patient);
  await until(() => pod.sockets[0]?.bytesRead > 0);
  vi.advanceTimersByTime(patient.timeoutMs);
  expect(await reply).toEqual({ error: 'timeout' });
  await until(() => pod.sockets[0].destroyed);
});

test('a connection that never opens is unreachable', async () => {
  const { address } = await rawPod(() => {});
  fake('setTimeout', 'clearTimeout');
  const reply = ask(address, request(), patient);
  vi.advanceTimersByTime(3500);
  expect(await reply).toMatchObject({ error: 'unreachable' });
});

test('one connection carries HEAD, a large reply and a GET with a body', async () => {
  const pod = await httpPod((_, reply) => reply.setHeader('content-length', 20e6).end(Buffer.alloc(20e6)));
  const connection = new Http1Connection(pod.address);
  for (const fields of [{ method: 'HEAD' }, { body: 'x' }, {}]) {
    expect(await send(connection, fields)).toEqual({ status: 200, closing: false });
  }
  expect(pod.sockets).toHaveLength(1);
});

test('TLS takes any certificate, and names the host', async () => {
  const server = createServer(selfSigned(), ({ socket }, reply) => reply.end(String(socket.servername)));
  const { address } = await listen(server, { tls: true });
  const options = { ...patient, keepBody: true };
  expect(await ask(address, request({ headers: { host: 'shop.test:443' } }), options)).toMatchObject({
    body: 'shop.test',
  });
  expect(await ask(address, request(), options)).toMatchObject({ status: 200, body: 'false' });
});

test('TLS to a plain server is invalid', async () => {
  const { address } = await httpPod(() => {});
  expect(await ask({ ...address, tls: true }, request(), patient)).toMatchObject({ error: 'invalid' });
});

test.for([
  ['', true],
  ['HTTP/1.1 2', false],
])('a reused connection that ends after %j is unanswered: %s', async ([text, unanswered]) => {
  const { address } = await rawPod((socket, data) => (data.includes('/last') ? socket.end(text) : socket.write(ok)));
  const connection = new Http1Connection(address);
  await send(connection);
  expect(await send(connection, { path: '/last' })).toMatchObject({ error: 'cut', unanswered });
});

test('a connection that the server has closed is not dialled again', async () => {
  const pod = await rawPod((socket) => socket.write(ok));
  const connection = new Http1Connection(pod.address);
  await send(connection);
  pod.sockets[0].destroy();
  await until(() => !connection.open);
  expect(await send(connection)).toMatchObject({ detail: 'UNWRITTEN' });
  expect(pod.sockets).toHaveLength(1);
});
