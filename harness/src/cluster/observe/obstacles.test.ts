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
  expect(obstacleOfPod(pod(status), false)).toEqual({ reason: expect.stringContaining(words), mayPass: false });
  expect(obstacleOfPod(pod(status, { deletionTimestamp: 'now' }), false)).toBeUndefined();
});

test('a crash is the workload’s matter, and no obstacle', () => {
  expect(obstacleOfPod(pod(waiting('CrashLoopBackOff')), false)).toBeUndefined();
});

test.for([
  ['a node that is starting', unschedulable('taint node.kubernetes.io/not-ready'), false],
  ['a cluster that may grow', unschedulable('Insufficient cpu.'), true],
  [
    'a Secret that a Job may still make',
    {
      containerStatuses: [
        { state: { waiting: { reason: 'CreateContainerConfigError', message: 'secret "tls" not found' } } },
      ],
    },
    false,
  ],
])('%s may pass', ([, status, canScale]) => {
  expect(obstacleOfPod(pod(status), canScale)).toMatchObject({ mayPass: true });
});

test.for([
  ['FailedMount', 'secret "tls" not found', true],
  ['FailedAttachVolume', 'Multi-Attach error for volume "data"', true],
  ['FailedCreate', 'pods "web-1" is forbidden: exceeded quota: compute', true],
  ['FailedCreate', 'pods "web-1" is forbidden: violates PodSecurity "restricted:latest"', false],
])('%s with "%s" may pass: %s', ([reason, message, mayPass]) => {
  expect(obstacleOfEvent({ reason, message, involvedObject: { kind: 'Pod', name: 'web-0' } })).toEqual({
    reason: expect.stringContaining(`Pod web-0: ${reason}: ${message}`),
    mayPass,
  });
});
