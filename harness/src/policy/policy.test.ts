import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { graceSecondsFor, lengthenSleeps, sleepSecondsFor } from './policy.ts';

test.for([
  [0, 10, 60],
  [8, 10, 60],
  [8.5, 11, 60],
  [25, 27, 60],
  [40, 42, 67],
  [120, 122, 147],
])('a lag of %d s asks for a sleep of %d s and a grace period of %d s', ([lag, sleep, grace]) => {
  expect([sleepSecondsFor(lag * 1000), graceSecondsFor(sleep)]).toEqual([sleep, grace]);
});

const lengthened = (sleeps, graceSeconds, shutdownMs = 0, wanted = 10) =>
  lengthenSleeps(
    { sleepSeconds: new Map(Object.entries(sleeps)), graceSeconds, shutdownMs },
    new Map([['app', wanted]]),
  );

test('a container that outslept the application goes on doing so', () => {
  expect(lengthened({ app: 5, proxy: 8, logs: 0 }, 60)).toEqual([
    { type: 'sleep', container: 'app', seconds: 10 },
    { type: 'sleep', container: 'proxy', seconds: 13 },
  ]);
});

test('a long grace period keeps the time that it left after the sleep', () => {
  expect(lengthened({ app: 0 }, 300).at(-1)).toEqual({ type: 'grace', seconds: 310 });
});

test('no value is lowered, and the measured shutdown always fits', async () => {
  const seconds = fc.nat(200);
  await fc.assert(
    fc.property(seconds, seconds, seconds, seconds, (sleep, grace, shutdown, wanted) => {
      const changes = lengthened({ app: sleep }, grace, shutdown * 1000, wanted);
      const after = (type, before) => changes.find((change) => change.type === type)?.seconds ?? before;
      expect(after('sleep', sleep)).toBe(Math.max(sleep, wanted));
      expect(after('grace', grace)).toBeGreaterThanOrEqual(Math.max(grace, after('sleep', sleep) + shutdown + 5));
    }),
    { seed: 502 },
  );
});
