import { expect, onTestFinished, test, vi } from 'vitest';
import { fake, planFor, request, scene, until } from '../testing/plans.ts';
import { closedAddress, httpPod } from '../testing/servers.ts';
import { isIdleRace, KeptRoute } from './kept.ts';

/** A connection is held to a pod that is no longer ready, and another pod is. */
async function heldToLeaver(onLast) {
  const leaving = await httpPod((sent, reply) => (sent.url === '/last' ? onLast(sent.socket, state) : reply.end()), {
    host: '127.0.0.2',
  });
  const staying = await httpPod((_, reply) => reply.end(), { host: '127.0.0.3', port: leaving.address.port });
  fake('performance');
  const state = scene(leaving);
  const route = new KeptRoute(planFor(leaving.address), state.endpoints, state.recorder);
  onTestFinished(() => route.close());
  const send = (fields) =>
    new Promise((done) => route.send(request(fields), (reply, pod, raced) => done({ ...reply, pod, raced })));
  await send();
  state.ready(staying);
  /** One round of turns, which gives the outcome of the request that went to the leaving pod. */
  const round = async (fields) =>
    (await Promise.all([send(fields), send(fields)])).find(({ pod, raced }) => (raced?.pod ?? pod) === '127.0.0.2');
  return { ...state, leaving, send, round };
}

const after = (ms, end) => (socket) => void (vi.advanceTimersByTime(ms), socket[end]());

test('a pod that is not ready gets requests only on the connection that it has', async () => {
  const { leaving, round, send } = await heldToLeaver();
  expect(await round()).toMatchObject({ status: 200 });
  const burst = await Promise.all(Array.from({ length: 10 }, () => send()));
  expect(burst.filter(({ pod }) => pod === '127.0.0.2')).toHaveLength(1);
  leaving.sockets[0].destroy();
  for (let each = 0; each < 6; each++) expect(await send()).toMatchObject({ status: 200, pod: '127.0.0.3' });
  expect(leaving.sockets).toHaveLength(1);
});

test.for([
  ['a GET that is closed at once', {}, after(20, 'destroy')],
  ['a POST with an idempotency key', { method: 'POST', headers: { 'idempotency-key': 'k' } }, after(0, 'destroy')],
  ['a late reset from a pod that answers nothing else', {}, after(500, 'resetAndDestroy')],
  [
    'a close that the agent was late to see',
    {},
    (socket, { recorder }) => {
      recorder.stalled(performance.now(), performance.now() + 490);
      after(500, 'destroy')(socket);
    },
  ],
])('the idle race excuses %s', async ([, fields, onLast]) => {
  const { round } = await heldToLeaver(onLast);
  expect(await round(Object.assign({ path: '/last' }, fields))).toMatchObject({ status: 200, pod: '127.0.0.3' });
});

test.for([
  ['a POST', { method: 'POST' }, after(0, 'destroy')],
  ['a late close', {}, after(21, 'destroy')],
  ['a reply that had begun', {}, (socket) => socket.end('HTTP/1.1 200')],
  [
    'a late reset from a pod that has answered since',
    {},
    (socket, { recorder }) => {
      recorder.answered('127.0.0.2', performance.now() + 100);
      after(500, 'resetAndDestroy')(socket);
    },
  ],
  ['a request that fails again', {}, (socket, { ready }) => void (ready({ address: closedAddress }), socket.destroy())],
  ['a request with nowhere else to go', {}, (socket, { ready }) => void (ready(), socket.destroy())],
])('the idle race does not excuse %s', async ([, fields, onLast]) => {
  const { round } = await heldToLeaver(onLast);
  expect(await round(Object.assign({ path: '/last' }, fields))).toMatchObject({ error: 'cut', raced: undefined });
});

test('the first request on a connection is never excused', async () => {
  const { leaving, ready, send } = await heldToLeaver(after(0, 'destroy'));
  ready(leaving);
  const replies = await Promise.all([send(), send({ path: '/last' })]);
  expect(replies[1]).toMatchObject({ error: 'cut', raced: undefined });
});

test('with no pod and no connection, a request fails', async () => {
  const { leaving, ready, send } = await heldToLeaver();
  ready();
  leaving.kill();
  await until(() => leaving.sockets[0].closed);
  await send();
  expect(await send()).toMatchObject({ error: 'no-endpoint' });
});

test('on TLS, a late close of a quick request is the race only if the pod answered nothing later', () => {
  const closed = { error: 'cut', detail: 'closed', unanswered: true };
  const raced = (answeredLater, quickOnTls) => isIdleRace(request(), closed, 60, answeredLater, quickOnTls);
  expect([raced(false, true), raced(true, true), raced(false, false)]).toEqual([true, false, false]);
});
