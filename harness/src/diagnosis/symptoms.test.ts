import { expect, test } from 'vitest';
import { answered, container, lagging, story } from '../result/testing/story.ts';

const halted = (why) =>
  story()
    .state('c', 0, { ready: false, specs: [container('app')] })
    .add('halt', 9000, { why, reason: 'It waited.' });

test('failures before any fault are counted against the baseline alone', () => {
  expect(story().stop().fail(-1000, answered(500)).cause().evidence).toBe(
    '1 of 201 requests failed before any fault (1 × 500).',
  );
});

test('a service that never came up shows how its pod ended', () => {
  const exit = { code: 127, reason: 'Error', finishedAt: 0 };
  const run = halted('unhealthy').state('c', 1, { ready: false, containers: [{ name: 'app', restarts: 0, exit }] });
  expect(run.log(1, 'not found', 'c').outcome()).toBe('inconclusive: unhealthy-baseline');
  expect(run.cause().evidence).toBe('It waited. web-c exited with 127 (Error). Its log says: not found');
});

test('a stuck rollout quotes the probe', () => {
  const run = halted('stuck').add('event', 1, {
    pod: 'c',
    reason: 'Unhealthy',
    message: 'Readiness probe failed: 503',
  });
  expect(run.outcome()).toBe('fail: rollout-stuck');
  expect(run.cause().evidence).toBe('It waited. web-c says: Readiness probe failed: 503.');
});

test('a failed hook comes before the lag that it caused, and its fix fits the grace period', () => {
  const run = lagging({ specs: [container('app', 5)], grace: 12 }).event(50, 'FailedPreStopHook');
  const [hook, lag] = run.event(60, 'HookError', 'OCI: unable to start container process: no sh').judge().causes;
  expect(hook).toEqual({
    id: 'hook-failed',
    evidence: expect.stringMatching(/failed 0.05 s after deletion.*says: no sh$/),
    fix: expect.stringMatching(/seconds: 10 [^]*terminationGracePeriodSeconds: 60/),
  });
  expect(lag.fix).toContain('follows from the failed hook');
});
