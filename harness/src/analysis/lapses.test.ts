import { expect, test } from 'vitest';
import { story } from '../result/testing/story.ts';

/** Each new pod is ready for 2 s, fails its probe, and is ready again. No request fails. */
function flapping({ pods = ['c', 'd'], minReadySeconds = 0, said = 'HTTP probe failed with statuscode: 503' } = {}) {
  const run = story({ minReadySeconds }).stop().drains();
  for (const pod of pods) {
    run.start(pod, 0).state(pod, 3000, { ready: false }).state(pod, 9000);
    run.add('event', 2990, { pod, container: 'app', reason: 'Unhealthy', message: `Readiness probe failed: ${said}` });
  }
  return run;
}

test('new pods that lose their readiness again fail the run, even if an old pod happened to stay', () => {
  expect(flapping().outcome()).toBe('fail: no-capacity');
  expect(flapping().cause().fix).toContain('minReadySeconds: 5');
  expect(flapping({ minReadySeconds: 1 }).outcome()).toBe('fail: no-capacity');
});

test.for([
  ['they did not count as available yet', flapping({ minReadySeconds: 2 })],
  ['only one did', flapping({ pods: ['c'] })],
  ['the probe timed out', flapping({ said: 'context deadline exceeded' })],
  ['the scenario took a dependency away', flapping().add('intendedDisruption', 100, { what: 'dependency' })],
])('but not if %s', ([, run]) => {
  expect(run.outcome()).toBe('pass');
});
