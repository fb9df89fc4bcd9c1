import { expect, onTestFinished, test, vi } from 'vitest';
import { fake, planFor, request, scene, until } from '../testing/plans.ts';
import { httpPod } from '../testing/servers.ts';
import { KeptRoute } from './kept.ts';

/** A connection is held to a pod that is no longer ready, and another pod is. */
async function heldToLeaver(onLast) {
  const leaving = await httpPod((sent, reply) => (sent.url === '/last' ? onLast(sent.socket, state) : reply.end()), {
    host: '::1',
  });
  const staying = await httpPod((_, reply) => reply.end(), { host: '127.0.0.1', port: leaving.address.port });
  fake('performance');
  const state = { ...scene(leaving), staying };
  const route = new KeptRoute(planFor(leaving.address), state.endpoints, state.recorder, () => true);
  onTestFinished(() => route.close());
  const send = (fields) =>
    new Promise((done) => route.send(request(fields), (reply, pod, retried) => done({ ...reply, pod, retried })));
  await send();
  state.ready(staying);
  /** One round of turns, which gives the outcome of the request that went to the leaving pod. */
  const round = async (fields) => (await Promise.all([send(fields), send(fields)])).find(({ pod }) => pod === '::1');
  return { ...state, leaving, send, round };
}

const after = (ms, end) => (socket) => void (vi.advanceTimersByTime(ms), socket[end]());

test('a pod that is not ready gets requests only on the connection that it has', async () => {
  const { leaving, round, send, all } = await heldToLeaver();
  expect(await round()).toMatchObject({ status: 200 });
  const burst = await Promise.all(Array.from({ length: 10 }, () => send()));
  expect(burst.filter(({ pod }) => pod === '::1')).toHaveLength(1);
  leaving.sockets[0].destroy();
  await until(() => all('closed').length > 0);
  for (let each = 0; each < 6; each++) expect(await send()).toMatchObject({ status: 200, pod: '127.0.0.1' });
  expect(leaving.sockets).toHaveLength(1);
});

const again = { retry: 'succeeded', retried: { pod: '127.0.0.1', reply: { status: 200 } } };

test.for([
  ['a GET that was read', {}, after(20, 'destroy'), { ms: 20, reuse: { unread: false }, ...again }],
  ['a reset', {}, after(500, 'resetAndDestroy'), { ms: 500, reuse: { unread: true, overtakenMs: 0 }, ...again }],
  [
    'a POST with an idempotency key',
    { method: 'POST', headers: { 'idempotency-key': 'k' } },
    after(0, 'resetAndDestroy'),
    again,
  ],
  ['a POST', { method: 'POST' }, after(0, 'resetAndDestroy'), { reuse: { unread: true }, retried: undefined }],
  [
    'a reset that the agent was late to see',
    {},
    (socket, { recorder }) => {
      recorder.stalled(performance.now(), performance.now() + 490);
      after(500, 'resetAndDestroy')(socket);
    },
    { reuse: { stalledMs: 490 } },
  ],
  [
    'a reset from a pod that has answered since',
    {},
    (socket, { recorder }) => {
      recorder.answered('::1', performance.now() + 100);
      after(500, 'resetAndDestroy')(socket);
    },
    { reuse: { overtakenMs: 100 } },
  ],
  [
    'a request that fails again',
    {},
    (socket, { staying }) => void (staying.server.close(), socket.resetAndDestroy()),
    { retry: 'failed' },
  ],
  [
    'a request with nowhere else to go',
    {},
    (socket, { ready }) => void (ready(), socket.resetAndDestroy()),
    { retry: 'not-sent' },
  ],
])('%s is reported as a cut, with what is known of it', async ([, fields, onLast, known]) => {
  const { round } = await heldToLeaver(onLast);
  expect(await round({ path: '/last', ...fields })).toMatchObject({ error: 'cut', ...known });
});

test('a reply that had begun is not sent again', async () => {
  const { round } = await heldToLeaver((socket) => socket.end('HTTP/1.1 200'));
  const reply = await round({ path: '/last' });
  expect([reply.error, reply.reuse, reply.retry]).toEqual(['cut', undefined, undefined]);
});

test('nor is the first request on a connection', async () => {
  const { leaving, ready, send } = await heldToLeaver(after(0, 'destroy'));
  ready(leaving);
  const [, reply] = await Promise.all([send(), send({ path: '/last' })]);
  expect([reply.error, reply.reuse, reply.retry]).toEqual(['cut', undefined, undefined]);
});

test('a connection that is closed at rest, with no warning, is recorded', async () => {
  const { leaving, all } = await heldToLeaver();
  vi.advanceTimersByTime(30);
  leaving.sockets[0].destroy();
  await until(() => all('closed').length > 0);
  expect(all('closed')).toMatchObject([{ pod: '::1', idleMs: 30 }]);
});

test('with no pod and no connection, a request fails', async () => {
  const { leaving, ready, send } = await heldToLeaver();
  ready();
  leaving.kill();
  await until(() => leaving.sockets[0].closed);
  await send();
  expect(await send()).toMatchObject({ error: 'no-endpoint' });
});
