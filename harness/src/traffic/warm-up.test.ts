import { expect, test } from 'vitest';
import { firstSuccess, refuseOtherProtocol, sustainableRate } from './warm-up.ts';

const request = { protocol: 'http', method: 'GET', path: '/', headers: {}, weight: 1 };
const warming = (reply, more = {}) => ({
  agent: { call: async (_method, _address, requests) => requests.map(reply) },
  timeoutMs: 1000,
  patienceMs: 60_000,
  keyPrefix: 'k',
  mostRate: 300,
  signal: new AbortController().signal,
  ...more,
});
const first = (warmUp, ...paths) => firstSuccess(warmUp, 'web-0', {}, { ...request, paths });

test('the first path that the service knows is taken', async () => {
  const warmUp = warming(({ path }) => ({ status: path === '/a' ? 404 : 200, ms: 1 }));
  expect((await first(warmUp, '/a', '/b', '/c')).path).toBe('/b');
});

test('a service that is starting is waited for, on the same path', async () => {
  const replies = [{ error: 'refused' }, { status: 503 }, { status: 200 }];
  expect(
    (
      await first(
        warming(() => replies.shift()),
        '/a',
        '/b',
      )
    ).path,
  ).toBe('/a');
});

test('a service that never answers is unhealthy, and the query is not shown', async () => {
  const warmUp = warming(() => ({ error: 'refused' }), { patienceMs: 0 });
  await expect(first(warmUp, '/a?token=x')).rejects.toThrow(/^GET \/a\?… to web-0 failed .*\(refused\)/);
});

test.for([
  ['a quick service', 300, 1, (_, index) => ({ status: 200, ms: 1 + index / 10 })],
  ['a slow one that works side by side', 300, 500, () => ({ status: 200, ms: 500 })],
  ['one worker at 100 ms', 10, 100, (_, index) => ({ status: 200, ms: 100 * (index + 1) })],
  ['one that sheds all but four', 40, 100, (_, index) => ({ status: index < 4 ? 200 : 503, ms: 100 })],
])('three pods of %s get %i requests a second', async ([, rate, restMs, reply]) => {
  expect(await sustainableRate(warming(reply), {}, [{ ...request, restMs }], 3)).toBe(rate);
});

test.for([
  [{ error: 'invalid' }, 'InputError'],
  [{ error: 'cut', unanswered: false }, 'InputError'],
  [{ error: 'cut' }, 'Error'],
  [{ error: 'timeout' }, 'Error'],
  [{ status: 500 }, 'Error'],
])('a port that only ever gives %j ends in an %s', async ([reply, name]) => {
  const warmUp = warming(() => reply, { patienceMs: 0 });
  await expect(first(warmUp, '/').catch(refuseOtherProtocol)).rejects.toMatchObject({ name });
});
