import { expect, test } from 'vitest';
import { agentPod } from './agent-pod.ts';
import { endedContainer } from './agents.ts';

test('the agent opts out of meshes, and a patch adapts its pod but not its name', () => {
  const patch = {
    metadata: { name: 'other' },
    spec: {
      securityContext: { runAsUser: null },
      tolerations: [{ operator: 'Exists' }],
      containers: [{ name: 'agent', resources: { limits: { cpu: 1 } } }],
    },
  };
  const { metadata, spec } = agentPod('run', 0, { count: 1, labels: {}, patch }, ['node', 'nginx']);
  expect(metadata).toMatchObject({
    name: 'no502-agent-run-0',
    labels: { 'sidecar.istio.io/inject': 'false' },
    annotations: { 'linkerd.io/inject': 'disabled' },
  });
  expect(spec.securityContext).not.toHaveProperty('runAsUser');
  expect(spec).toMatchObject({
    tolerations: patch.spec.tolerations,
    containers: [{ image: 'node', resources: { limits: { cpu: 1, memory: '1Gi' } } }, { image: 'nginx' }],
  });
});

test.for([
  ['initContainerStatuses', 0, undefined],
  ['initContainerStatuses', 1, 'it'],
  ['containerStatuses', 0, 'it'],
])('one of its %s that ends with %i is the end of the agent: %s', ([list, exitCode, name]) => {
  expect(endedContainer({ status: { [list]: [{ name: 'it', state: { terminated: { exitCode } } }] } })?.name).toBe(
    name,
  );
});
