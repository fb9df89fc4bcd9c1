import { once } from 'node:events';
import { connect } from 'node:net';
import { expect, onTestFinished, test, vi } from 'vitest';
import { until } from '../../testing/service.ts';
import { listen } from './server.ts';

const ok = { status: 200, body: {} };

async function start(handle = async () => ok) {
  const stopping = new AbortController();
  const deadline = new AbortController();
  const server = await listen(0, handle, stopping.signal);
  const dial = () => connect(server.port, '127.0.0.1').setEncoding('utf8');

  const refuses = () => {
    const socket = dial();
    return once(socket, 'connect').then(
      () => void socket.destroy(),
      () => true,
    );
  };
  function drain() {
    stopping.abort();
    return server.drain(deadline.signal);
  }
  return { dial, drain, deadline, portClosed: () => until(refuses) };
}

async function post(socket) {
  socket.write('POST / HTTP/1.1\r\nHost: test\r\nContent-Length: 0\r\n\r\n');
  const [reply] = await Promise.race([once(socket, 'data'), once(socket, 'close')]);
  return reply || 'no reply';
}

test('idle connections stay usable for as long as a client works through them, and are told to close', async () => {
  const server = await start();
  const sockets = [server.dial(), server.dial(), server.dial()];
  for (const socket of sockets) expect(await post(socket)).toMatch(/connection: keep-alive/i);

  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] });
  onTestFinished(() => void vi.useRealTimers());
  const drained = server.drain();
  await server.portClosed();
  for (const socket of sockets) {
    vi.advanceTimersByTime(1000);
    expect(await post(socket)).toMatch(/200 OK.*connection: close/is);
  }
  await drained;
});

test('a connection that stays idle does not hold the drain', async () => {
  const server = await start();
  const socket = server.dial();
  await post(socket);
  const [[hadError]] = await Promise.all([once(socket, 'close'), server.drain()]);
  expect(hadError).toBe(false);
});

test('a request from before the signal is answered, and told to close', async () => {
  const reply = Promise.withResolvers();
  const arrived = Promise.withResolvers();
  const server = await start(() => (arrived.resolve(), reply.promise));
  const answer = post(server.dial());
  await arrived.promise;
  const drained = server.drain();
  await server.portClosed();
  reply.resolve(ok);
  expect(await answer).toMatch(/200 OK.*connection: close/is);
  await drained;
});

test('a stuck request is cut at the deadline', async () => {
  const server = await start(() => new Promise(() => {}));
  const answer = post(server.dial());
  const drained = server.drain();
  await server.portClosed();
  server.deadline.abort();
  expect(await answer).toBe('no reply');
  await drained;
});
