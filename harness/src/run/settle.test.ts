import { expect, test } from 'vitest';
import { SetupError } from '../support/errors.ts';
import { Stuck } from './halt.ts';
import { awaitPods, settle } from './settle.ts';
import { endOf, runContext } from './testing/context.ts';

const deletion = { stampedAt: 0, graceSeconds: 30 };

/** The pod a is deleted at once and gone after 5 s. The pod b is ready after 2 s. */
function replacing(options) {
  const run = runContext(options);
  run.pod('a', { deletion });
  run.pod('b', { ready: false });
  setTimeout(() => run.pod('b'), 2000);
  setTimeout(() => run.pod('a', { deletion, gone: true }), 5000);
  return run;
}

function loaded(run) {
  run.timeline.record('load', { ports: [{ routes: ['gateway'] }] });
  return run;
}

test('the pods have settled once the old one is gone and the new one is ready', async () => {
  expect(await endOf(awaitPods, replacing())).toEqual({ second: 5 });
});

test.for([
  ['the lag has passed', 1000, 9],
  ['the new pod has served', 12_000, 12],
])('under load, a fault has not settled until %s', async ([, servesAt, second]) => {
  const run = loaded(replacing({ lagMs: 3000 }));
  setTimeout(() => run.timeline.record('endpoints', { ready: ['b'] }), 6000);
  setTimeout(() => run.timeline.record('served', { pod: 'b' }, Math.max(servesAt, 6000)), servesAt);
  expect(await endOf(settle, run)).toEqual({ second });
});

test('a Service that never lists the new pod is stuck', async () => {
  expect(await endOf(settle, loaded(replacing()))).toEqual({
    second: 65,
    error: new Stuck('The Service does not list the new pods.'),
  });
});

test.for([
  ['ran is the workload’s fault', [{ running: true }], Stuck],
  ['never ran is the environment’s', [], SetupError],
])('a pod that stays unready and %s', async ([, containers, kind]) => {
  const run = runContext();
  run.pod('b', { ready: false, containers });
  expect(await endOf(awaitPods, run)).toEqual({ second: 60, error: expect.any(kind) });
});

test('a crash loop is given up at its third restart', async () => {
  const run = runContext();
  for (const restarts of [0, 1, 2, 3]) {
    const containers = [{ name: 'app', restarts, lastExit: { finishedAt: restarts * 2000 } }];
    setTimeout(() => run.pod('b', { ready: false, containers }), restarts * 2000 - 100);
  }
  run.pod('b', { ready: false });
  expect(await endOf(awaitPods, run)).toEqual({ second: 6, error: expect.any(Stuck) });
});
