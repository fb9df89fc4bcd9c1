import { expect, test } from 'vitest';
import { specsOf, stateOf } from './pod-state.ts';

const ended = (exitCode) => ({ terminated: { exitCode, reason: 'Error', finishedAt: '1970-01-01T00:00:07Z' } });
const pod = {
  metadata: {
    uid: '0123456789',
    name: 'web-0',
    deletionTimestamp: '1970-01-01T00:00:35Z',
    deletionGracePeriodSeconds: 30,
  },
  spec: {
    containers: [{ name: 'app', lifecycle: { preStop: { exec: { command: ['sleep', '5'] } } }, readinessProbe: {} }],
    initContainers: [
      { name: 'migrate' },
      { name: 'proxy', restartPolicy: 'Always', lifecycle: { preStop: { httpGet: {} } } },
    ],
  },
  status: {
    conditions: [{ type: 'Ready', status: 'True' }],
    containerStatuses: [{ name: 'app', restartCount: 1, state: { running: {} }, lastState: ended(137) }],
    initContainerStatuses: [
      { name: 'migrate', state: ended(0) },
      { name: 'proxy', restartCount: 0, state: ended(143) },
    ],
  },
};

test('a deletion is dated from its deadline, and an init container that has done its work is left out', () => {
  expect(stateOf(pod, false, Date.parse)).toMatchObject({
    pod: '01234567',
    ready: true,
    deletion: { stampedAt: 5000, graceSeconds: 30 },
    containers: [
      { name: 'app', running: true, lastExit: { code: 137, finishedAt: 7000 } },
      { name: 'proxy', exit: { code: 143 } },
    ],
  });
});

test('specs tell native sidecars, and the length of a hook where it shows', () => {
  expect(specsOf(pod)).toMatchObject([
    { name: 'app', sidecar: false, hook: { action: 'exec sleep', seconds: 5 }, hasReadinessProbe: true },
    { name: 'proxy', sidecar: true, hook: { action: 'httpGet', seconds: undefined } },
  ]);
});
