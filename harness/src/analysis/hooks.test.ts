import { expect, test } from 'vitest';
import { shutdownsOf } from './shutdowns.ts';
import { story, withBusyHook } from '../result/testing/story.ts';

const busy = () => story({ specs: [withBusyHook('app')] });
const early = (run) => run.stop({ closes: 300 });
const failing = (run, at, error?) => (error ? run.event(at, 'HookError', error) : run).event(at, 'FailedPreStopHook');

test.for([
  ['that cannot run', true, failing(early(story()), 100, 'stat /bin/sh: no such file')],
  ['with no reason given', true, failing(early(busy()), 100)],
  ['that sleeps, reported long after an early exit', true, failing(early(story()), 3000)],
  ['that does work, reported after the exit', false, failing(early(busy()), 1000)],
  ['that was killed with its container', false, failing(early(busy()), 400, 'command exited with 137')],
  ['whose request the exit cut', false, failing(early(busy()), 400, 'Get "http://10.0.0.1/quit": EOF')],
  [
    'whose container ended in its sleep',
    false,
    failing(early(story()), 400, 'container terminated before sleep hook finished'),
  ],
  ['that ran until the deadline', false, failing(busy().kill({ exits: 32_000 }), 30_010, 'context deadline exceeded')],
])('a hook %s has failed: %s', ([, failed, run]) => {
  expect(shutdownsOf(run.timeline())[0].main.hookFailure !== undefined).toBe(failed);
});
