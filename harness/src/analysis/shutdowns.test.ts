import { expect, test } from 'vitest';
import { shutdownsOf } from './shutdowns.ts';
import { container, origin, story, withBusyHook } from '../result/testing/story.ts';

const shutdownOf = (run) => shutdownsOf(run.timeline())[0];
const busy = (options) => story({ specs: [withBusyHook('app')], ...options });

test.for([
  ['at the deletion, with no hook', 0, story({ specs: [container('app')] }).stop()],
  ['after a sleep', 5000, story().stop()],
  ['at the deadline, if the sleep is longer', 4000, story({ grace: 4 }).stop()],
  ['at once after a hook that failed', 200, story().stop({ closes: 300 }).event(200, 'FailedPreStopHook')],
  ['no later than the exit', 900, story().stop({ closes: 300 })],
  ['at the first sign of it, after a hook of unknown length', 3000, busy().stop().log(3000, 'SIGTERM received')],
  [
    'never at a line that is logged at work too',
    5000,
    busy().stop().log(-3000, 'drained 4 jobs').log(1000, 'drained 12 jobs'),
  ],
  ['never before the deletion', 0, busy().without('observation').see('port', -5000, 'refused').stop()],
  ['at the deadline, if the kill came 2 s after that', 30_000, busy().kill({ exits: 32_000 }).log(100, 'draining')],
  ['not at the deadline, if only some kills were late', 0, busy().kill({ exits: 32_000 }).kill({ pod: 'b' })],
])('SIGTERM comes %s', ([, at, run]) => {
  expect(shutdownOf(run).main.signalAt - origin).toBe(at);
});

test('a native sidecar gets its signal once the others have exited', () => {
  const specs = [container('helper', undefined, { sidecar: true }), container('app', 5)];
  const { endings, main } = shutdownOf(story({ specs }).stop({ others: { helper: [8000] } }));
  expect(endings.map(({ spec }) => spec.name)).toEqual(['app', 'helper']);
  expect(endings[1].signalAt).toBe(main.exit.at);
});

test.for([
  [137, 'Error', true],
  [137, 'OOMKilled', true],
  [137, 'ContainerStatusUnknown', false],
  [143, 'Error', false],
])('exit code %i with the reason %s is a kill: %s', ([code, reason, killed]) => {
  expect(shutdownOf(story().stop({ code, reason })).main.killed).toBe(killed);
});

test('the grace period includes the hook', () => {
  expect(shutdownOf(story().stop()).deadline - origin).toBe(30_000);
});

test("a container's exit is timed by its own stamp, though it is reported with the pod's end", () => {
  const run = story({ specs: [container('app', 5), container('helper')] }).stop({ others: { helper: [1200] } });
  expect(shutdownOf(run).endings[1].exit).toMatchObject({ earliest: origin + 1000, latest: origin + 2000 });
});

test.for([
  ['timeout', 5200],
  ['invalid', 9000],
])('a pod whose answers turn to "%s" stops accepting at %i ms', ([value, at]) => {
  expect(shutdownOf(story().stop({ closes: 9000 }).see('answer', 5200, value)).stoppedAt - origin).toBe(at);
});

test.for([
  [
    'the metric',
    { ms: 250, source: 'metric' },
    story().stop().see('metric', 0, 0).see('metric', 5300, 0.25).log(5400, 'shutdown duration_s=0.4'),
  ],
  [
    'the log, if the gauge was never set',
    { ms: 400, source: 'log' },
    story().stop().see('metric', 5300, 0).log(5400, 'shutdown duration_s=0.4'),
  ],
  [
    'observation, if the gauge is from before the signal',
    { ms: 300, source: 'observed' },
    story().stop().see('metric', 0, 0.25),
  ],
  [
    'observation, if the gauge is longer than the shutdown can be',
    { source: 'observed' },
    story({ specs: [container('app')] })
      .stop()
      .see('metric', 10, 40),
  ],
  [
    'observation, if the pod was killed after its log line',
    { ms: 25_000, source: 'observed' },
    story().kill().log(5400, 'shutdown duration_s=0.4'),
  ],
])('a duration comes from %s', ([, duration, run]) => {
  expect(shutdownOf(run).duration).toMatchObject(duration);
});

test('a pod that was deleted before the test began is left out', () => {
  expect(shutdownOf(story().stop({ at: -7000, closes: -6000 }))).toBeUndefined();
});

test('the runtime’s own times of the signal and the exit outrank what follows from the hook and the kubelet', () => {
  const app = { pod: 'a', container: 'app' };
  const run = story().stop({ closes: 6300, exits: 6400 }).add('signalled', 5230, app).add('exited', 6410, app);
  expect(run.judge().pods[0]).toMatchObject({ shutdownSeconds: 1.18, source: 'observed' });
});

test('a signal that the runtime logs after the exit is not taken for the start of the shutdown', () => {
  const app = { pod: 'a', container: 'app' };
  const run = story().stop({ closes: 5100, exits: 5200 }).add('exited', 5200, app).add('signalled', 5400, app);
  const [{ main }] = shutdownsOf(run.timeline());
  expect(main.signalAt).toBeLessThan(main.exit.at);
});
