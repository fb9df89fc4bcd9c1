import { expect, test } from 'vitest';
import { watchedFrom } from './poll.ts';

const sleeps = (seconds) => ({ hook: { action: 'sleep', seconds } });

test.for([
  ['a sleep', [sleeps(10)], 60, 9000],
  ['a sleep that the grace period cuts short', [sleeps(10)], 1, 0],
  ['a container with no hook beside it', [sleeps(10), {}], 60, -1000],
  ['a command that sleeps, and may fail to', [{ hook: { action: 'sleep 10', seconds: 10 } }], 60, -1000],
  ['a command that is named sleep', [{ hook: { action: 'sleep' } }], 60, -1000],
])('with %s, the poller starts in time', ([, specs, grace, ms]) => {
  expect(watchedFrom({ specs, deletion: { earliest: 0, graceMs: grace * 1000 } })).toBe(ms);
});
