import { expect, test, vi } from 'vitest';
import { sendBulk } from './bulk.ts';
import { gatewayPorts } from '../wire/plan.ts';
import { fake, patient, planFor, request, scene, until } from './testing/plans.ts';
import { httpPod } from './testing/servers.ts';

/** Bulk load on one connection, to a server in the gateway's place. The test turns its clock. */
async function bulkTo(handler, fields) {
  const arrivals = [];
  const gateway = await httpPod((sent, reply) =>
    sent.headers['x-no502-to'] ? handler(reply, arrivals.push(sent)) : reply.writeHead(503).end(),
  );
  gatewayPorts.http = gateway.address.port;
  fake('setTimeout', 'clearTimeout', 'setInterval', 'clearInterval');
  const state = scene(gateway);
  const stop = sendBulk(planFor(gateway.address, { bulkRate: 3, ...fields }), state.endpoints, state.recorder);
  await vi.dynamicImportSettled();
  vi.advanceTimersByTime(0);
  return { ...state, arrivals, stop };
}

test('the rate holds, and the pause between bursts is no timeout', async () => {
  const { count, arrivals, stop } = await bulkTo((reply) => reply.end(), { timeoutMs: 100 });
  for (const total of [3, 6, 9]) {
    await until(() => count('served') === total);
    if (total < 9) vi.advanceTimersByTime(1000);
  }
  await stop();
  expect([arrivals.length, count('failed')]).toEqual([9, 0]);
  expect(arrivals[0].headers['x-no502-to']).toBe(`http://127.0.0.1:${gatewayPorts.http}`);
});

test('a reply that is cut short fails, and does not spoil the next', async () => {
  const { count, all, stop } = await bulkTo((reply, number) =>
    number === 1 ? reply.setHeader('content-length', 999).write('part', () => reply.destroy()) : reply.end(),
  );
  await until(() => count('failed') === 1);
  vi.advanceTimersByTime(1000);
  await until(() => count('served') === 3);
  await stop();
  expect(all('failed')).toMatchObject([{ route: 'bulk', pod: '127.0.0.1', error: 'cut' }]);
});

test('a timeout names its pod', async () => {
  const { arrivals, all, stop } = await bulkTo(() => {});
  await until(() => arrivals.length === 1);
  vi.advanceTimersByTime(patient.timeoutMs);
  await stop();
  expect(all('failed')).toMatchObject([{ pod: '127.0.0.1', error: 'timeout' }]);
});

test('the stop waits for what is in flight, and sends no more', async () => {
  const held = [];
  const { arrivals, all, stop, recorder } = await bulkTo((reply) => held.push(reply));
  await until(() => held.length === 1);
  const stopping = stop();
  held[0].writeHead(502, { 'x-no502-upstream': '0.001 -' }).end();
  await stopping;
  vi.advanceTimersByTime(5000);
  expect(all('failed')).toMatchObject([{ error: 'cut', status: 502 }]);
  expect([arrivals.length, recorder.inFlightTo('127.0.0.1')]).toEqual([1, 0]);
});

test('a slow service gets more connections, so that the rate holds', async () => {
  const held = [];
  const { stop } = await bulkTo((reply) => held.push(reply), { bulkRate: 6, requests: [request({ restMs: 200 })] });
  vi.advanceTimersByTime(999);
  await until(() => held.length === 3);
  const stopping = stop();
  for (const reply of held) reply.end();
  await stopping;
  expect(new Set(held.map(({ req }) => req.socket)).size).toBe(3);
});
