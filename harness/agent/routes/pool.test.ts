import { expect, onTestFinished, test, vi } from 'vitest';
import { fake, patient, request, until } from '../testing/plans.ts';
import { httpPod } from '../testing/servers.ts';
import { Pool } from './pool.ts';

test('connections are used in turn, and most of those that a burst opened are closed again', async () => {
  const used = new Set();
  const pod = await httpPod(({ socket }, reply) => void (used.add(socket), reply.end()));
  const pool = new Pool(pod.address);
  onTestFinished(() => pool.close());
  fake('performance');
  const get = request();
  const send = () => new Promise((done) => pool.send(get, patient, done));
  await Promise.all(Array.from({ length: 100 }, send));
  used.clear();
  for (let each = 0; each < 100; each++) {
    vi.advanceTimersByTime(10);
    expect(await send()).toMatchObject({ status: 200 });
  }
  await until(() => pod.sockets.filter(({ closed }) => !closed).length === 25);
  expect([pod.sockets.length, used.size]).toEqual([100, 25]);
});

test('a connection that has outlived the idle time that its server named is closed', async () => {
  const pod = await httpPod((_, reply) => reply.setHeader('keep-alive', 'timeout=2').end());
  const pool = new Pool(pod.address);
  fake('performance');
  await new Promise((done) => pool.send(request(), patient, done));
  vi.advanceTimersByTime(1500);
  expect(pool.canReuse(request())).toBe(false);
  await until(() => pod.sockets[0].closed);
});
