import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { applyPatch } from './patch.ts';
import { kubectlPatch } from '../testing/kubectl.ts';
import { workload } from '../testing/objects.ts';

const env = (...names) => names.map((name) => ({ name, value: name }));
const inPod = (spec) => ({ spec: { template: { spec } } });
const inApp = (fields) => inPod({ containers: [{ name: 'app', ...fields }] });

const original = workload({
  spec: { strategy: { type: 'RollingUpdate', rollingUpdate: { maxSurge: 1 } } },
  pod: {
    volumes: [{ name: 'data', emptyDir: {} }],
    containers: [
      { name: 'proxy', image: 'proxy:1' },
      {
        name: 'app',
        image: 'app:1',
        args: ['a', 'b'],
        env: env('A', 'B', 'C'),
        ports: [{ containerPort: 80 }],
        lifecycle: { preStop: { exec: { command: ['sleep', '1'] } } },
      },
    ],
  },
});

function expectAsKubectl(patch) {
  expect(applyPatch(original, patch)).toEqual(kubectlPatch(JSON.stringify(original), patch, 'strategic'));
}

test.each([
  ['a field', { spec: { replicas: 3 } }],
  ['a null', inApp({ lifecycle: { preStop: { exec: null, sleep: { seconds: 10 } } } })],
  ['a null in a new field', inApp({ readinessProbe: { exec: null, tcpSocket: { port: 80 } } })],
  ['a replaced mapping', inApp({ lifecycle: { preStop: { $patch: 'replace', sleep: { seconds: 10 } } } })],
  ['retained keys', { spec: { strategy: { $retainKeys: ['type'], type: 'Recreate' } } }],
  [
    'retained keys in a list',
    inPod({ volumes: [{ $retainKeys: ['name', 'secret'], name: 'data', secret: { secretName: 's' } }] }),
  ],
  ['a plain list', inApp({ args: ['c'] })],
  ['ports', inApp({ ports: [{ containerPort: 81 }, { containerPort: 80, name: 'http' }] })],
  ['a replaced list', inApp({ env: [{ $patch: 'replace' }, ...env('D')] })],
  ['an order', inApp({ '$setElementOrder/env': ['C', 'A', 'B', 'D'].map((name) => ({ name })), env: env('D') })],
  [
    'a sidecar made native',
    inPod({
      containers: [{ name: 'proxy', $patch: 'delete' }],
      initContainers: [{ name: 'proxy', image: 'proxy:1', restartPolicy: 'Always' }],
    }),
  ],
])('patches %s as kubectl does', (_, patch) => expectAsKubectl(patch));

test('orders a merged list as kubectl does', async () => {
  const names = fc.shuffledSubarray(['A', 'B', 'C', 'D', 'E'], { minLength: 1 });
  await fc.assert(
    fc.property(names, (some) => expectAsKubectl(inApp({ env: env(...some) }))),
    { seed: 502, numRuns: 12 },
  );
});

test('shares nothing with its arguments', () => {
  const before = structuredClone(original);
  applyPatch(original, inApp({ image: 'app:2' })).spec.selector.matchLabels.app = 'other';
  expect(original).toEqual(before);
});
