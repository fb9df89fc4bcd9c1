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
  ['a binary protocol', (socket) => socket.write('\0\0\u0012\u0004'), 'invalid'],
  ['a length that is no number', (socket) => socket.write(ok.replace(': 2', ': two')), 'cut'],
  ['a negative length', (socket) => socket.write(ok.replace(': 2', ': -40')), 'cut'],
  [
    'a chunk of negative length',
    (socket) => socket.write('HTTP/1.1 200 OK\r\ntransfer-encoding: chunked\r\n\r\n-6\r\nok'),
    'cut',
  ],
])('%s fails', async ([, answer, error]) => {
  const { address } = await rawPod(answer);
  expect(await ask(address, request(), patient)).toMatchObject({ error });
});

test.for([
  ['a body that ends with the connection', 'HTTP/1.0 200 OK\r\n\r\nok', 200],
  ['early hints and then a reply', `HTTP/1.1 103 Early Hints\r\nlink: </a>\r\n\r\n${ok}`, 200],
  ['a 100 that nobody asked for', `HTTP/1.1 100 Continue\r\n\r\n${ok}`, 200],
  ['a reply with more after it', `${ok}junk\r\n`, 200],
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

test.for([
  ['closes it', (socket) => socket.destroy()],
  ['speaks out of turn', (socket) => socket.write('HTTP/1.1 408 Timeout\r\n\r\n')],
])('an idle connection is over once the server %s', async ([, act]) => {
  const pod = await rawPod((socket) => socket.write(ok));
  const connection = new Http1Connection(pod.address);
  await send(connection);
  expect(connection.free).toBe(true);
  act(pod.sockets[0]);
  await until(() => !connection.open);
});

test('a connection is given up half a second before the idle time that the server names', async () => {
  const pod = await rawPod((socket) => socket.write(ok.replace('\r\n', '\r\nKeep-Alive: timeout=5, max=9\r\n')));
  fake('performance');
  const connection = new Http1Connection(pod.address);
  await send(connection);
  expect([4499, 1].map((ms) => (vi.advanceTimersByTime(ms), connection.open))).toEqual([true, false]);
});

test('each request on a connection has the whole timeout, however long the connection rested', async () => {
  const pod = await rawPod((socket, data) => data.includes('/never') || socket.write(ok));
  fake('setTimeout', 'clearTimeout');
  const connection = new Http1Connection(pod.address);
  await send(connection);
  vi.advanceTimersByTime(patient.timeoutMs * 1.5);
  const reply = send(connection, { path: '/never' });
  vi.advanceTimersByTime(patient.timeoutMs - 1);
  expect(connection.open).toBe(true);
  vi.advanceTimersByTime(1);
  expect(await reply).toEqual({ error: 'timeout' });
});

test.for([
  ['the byte 0x8D', '\u008D'],
  ['64 KiB', 'a'.repeat(64 << 10)],
])('a header of %s is no fault of the service', async ([, value]) => {
  const pod = await rawPod((socket) => socket.write(ok.replace('\r\n', `\r\nx-odd: ${value}\r\n`), 'latin1'));
  const { status, error } = await ask(pod.address, request(), patient);
  expect([status, error]).toEqual([200, undefined]);
});
