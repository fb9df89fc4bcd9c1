import { expect, test, vi } from 'vitest';
import { EndpointHistory } from './endpoints.ts';
import { fake } from './testing/plans.ts';

const list = (...pods) => pods.map((pod) => ({ pod, ip: pod }));

test('a lagged route follows each change exactly that much later', () => {
  fake('performance');
  const endpoints = new EndpointHistory();
  const picks = (lagMs) => new Set(Array.from({ length: 4 }, endpoints.picker(lagMs)).map((each) => each?.pod));
  endpoints.set(performance.now(), list('a', 'b'));
  endpoints.settle();
  endpoints.set(performance.now(), list('b', 'c'));
  endpoints.set(performance.now() + 10, []);
  vi.advanceTimersByTime(3999);
  expect([picks(0), picks(4000)]).toEqual([new Set([undefined]), new Set(['a', 'b'])]);
  vi.advanceTimersByTime(1);
  expect(picks(4000)).toEqual(new Set(['b', 'c']));
  vi.advanceTimersByTime(10);
  expect(picks(4000)).toEqual(new Set([undefined]));
});
