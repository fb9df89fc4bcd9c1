import { expect, test } from 'vitest';
import { watchAtRest } from './rest.ts';
import { endOf, runContext } from './testing/context.ts';

const failure = { route: 'gateway', error: 'cut', ms: 1 };

test('a run in which nothing failed, and whose pods have long been up, does not wait', async () => {
  expect(await endOf(watchAtRest, runContext())).toEqual({ second: 0 });
});

test('a new pod is watched for 5 s', async () => {
  const run = runContext();
  run.pod('b');
  expect(await endOf(watchAtRest, run)).toEqual({ second: 5 });
});

test.for([
  ['until it recurs', 4000, 4],
  ['for 15 s at most', 90_000, 15],
])('after a failure on an undisturbed pod, the run stays %s', async ([, recursAt, second]) => {
  const run = runContext();
  run.timeline.record('fault', {}, -9000);
  run.timeline.record('failed', { ...failure, pod: 'a' }, -5000);
  setTimeout(() => run.timeline.record('failed', { ...failure, pod: 'a' }), recursAt);
  expect(await endOf(watchAtRest, run)).toEqual({ second });
});

test.for([
  ['until 2 s after its last failure', 3, 5],
  ['for 8 s at most', 90, 8],
])('one of several workloads that still fails is watched %s', async ([, failsFor, second]) => {
  const run = runContext({ among: 2 });
  run.timeline.record('failed', failure);
  for (let at = 1; at <= failsFor; at++) setTimeout(() => run.timeline.record('failed', failure), at * 1000);
  expect(await endOf(watchAtRest, run)).toEqual({ second });
});
