import { expect, test } from 'vitest';
import { obstacleOfEvent, obstacleOfPod } from './obstacles.ts';

const pod = (status, metadata = {}) => ({ metadata: { name: 'web-0', ...metadata }, status });
const waiting = (reason, more = {}) => ({
  containerStatuses: [{ name: 'app', state: { waiting: { reason } }, ...more }],
});
const unschedulable = (message) => ({ conditions: [{ reason: 'Unschedulable', message }] });

test.for([
  ['--image', waiting('ImagePullBackOff')],
  ['--with', waiting('CreateContainerConfigError')],
  [
    'another architecture',
    waiting('CrashLoopBackOff', { lastState: { terminated: { message: 'exec format error' } } }),
  ],
  ['Insufficient cpu', unschedulable('Insufficient cpu.')],
])('an obstacle mentions %s, unless its pod is being deleted', ([words, status]) => {
  expect(obstacleOfPod(pod(status), false)).toContain(words);
  expect(obstacleOfPod(pod(status, { deletionTimestamp: 'now' }), false)).toBeUndefined();
});

test.for([
  ['a crash', waiting('CrashLoopBackOff'), false],
  ['a node that is starting', unschedulable('taint node.kubernetes.io/not-ready'), false],
  ['a cluster that may grow', unschedulable('Insufficient cpu.'), true],
])('%s is no obstacle', ([, status, canScale]) => {
  expect(obstacleOfPod(pod(status), canScale)).toBeUndefined();
});

test('a missing volume is an obstacle, and a late cache is not', () => {
  const of = (message) =>
    obstacleOfEvent({ reason: 'FailedMount', message, involvedObject: { kind: 'Pod', name: 'web-0' } });
  expect(of('secret "tls" not found')).toMatch(/Pod web-0.*"tls".*--with/);
  expect(of('failed to sync secret cache: timed out waiting for the condition')).toBeUndefined();
});
