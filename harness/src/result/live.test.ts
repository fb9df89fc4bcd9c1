import { expect, test } from 'vitest';
import { lagging, story } from './testing/story.ts';

test('after someone else’s change, not even a failure is held against the workload', () => {
  const run = lagging().add('halt', 3000, { why: 'changed', reason: 'Someone else scaled it.' });
  expect([run.outcome(), run.cause().evidence]).toEqual(['inconclusive: missing-evidence', 'Someone else scaled it.']);
});

test('a call that failed just before their deletion was noticed is no fault of the environment', () => {
  const run = story()
    .add('halt', 3000, { why: 'environment', reason: 'deployments.apps "web" not found' })
    .add('halt', 3250, { why: 'changed', reason: 'Someone else deleted it.' });
  expect([run.outcome(), run.cause().evidence]).toEqual(['inconclusive: missing-evidence', 'Someone else deleted it.']);
});

test('a run whose undo failed does not pass', () => {
  const run = story().stop().drains().add('undoFailed', 71_000, { reason: 'WAS NOT PUT BACK' });
  expect([run.outcome(), run.judge().undoFailed]).toEqual(['inconclusive: environment', 'WAS NOT PUT BACK']);
});

test.for([
  ['v1.29.9', 'exec: { command: [sleep'],
  ['v1.30.0', 'sleep: { seconds: 10 }'],
])('on Kubernetes %s, the advised hook is %s', ([version, hook]) => {
  expect(lagging().add('cluster', -9000, { name: 'c', version }).cause().fix).toContain(hook);
});
