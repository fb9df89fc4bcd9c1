import { expect, test, vi } from 'vitest';
import { Recorder } from './recorder.ts';
import { fake, request } from './testing/plans.ts';

test.for([
  [{}, 302, true],
  [{}, 404, false],
  [{ expectStatus: [404] }, 404, true],
  [{ expectStatus: [404] }, 200, false],
  [{ protocol: 'websocket' }, 101, true],
  [{ protocol: 'websocket' }, 200, false],
])('for %j, %i is a success: %s', ([fields, status, succeeds]) => {
  const recorder = new Recorder();
  expect(recorder.reply('new', request(fields), performance.now(), { status })).toBe(succeeds);
  expect(recorder.take(true)[0]).toMatchObject(succeeds ? { kind: 'served' } : { error: 'status', status });
});

test("the gateway's own 502 fails even where a 502 is expected", () => {
  const reply = { status: 502, error: 'refused' };
  expect(new Recorder().reply('gateway', request({ expectStatus: [502] }), 0, reply)).toBe(false);
});

test('successes are summed by slice, route, pod and status, and each is handed over once', () => {
  fake('performance');
  const recorder = new Recorder();
  vi.advanceTimersByTime(105 - performance.now());
  const replies = [
    ['kept', 1, 200, 'a'],
    ['kept', 99, 200, 'a'],
    ['kept', 100, 200, 'a'],
    ['kept', 99, 201, 'a'],
    ['kept', 99, 200, 'b'],
    ['new', 99, 200],
  ];
  for (const [route, at, status, pod] of replies) recorder.reply(route, request(), at, { status }, pod);
  expect(recorder.take()).toEqual([]);
  vi.advanceTimersByTime(1000);
  const entries = recorder.take();
  expect(entries.filter(({ kind }) => kind === 'served').map(({ count }) => count)).toEqual([2, 1, 1, 1, 1]);
  expect(entries).toContainEqual({ kind: 'latency', at: 0, route: 'kept', counts: { 5: 1, 6: 3, 100: 1 } });
  expect(recorder.take(true)).toEqual([]);
});
