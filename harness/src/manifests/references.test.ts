import { expect, test } from 'vitest';
import { missingReferences } from './references.ts';
import { manifestsOf, object, toYaml, workload } from './testing/objects.ts';

const missing = (...objects) => missingReferences(manifestsOf(...objects)).map(({ kind, name }) => `${kind}/${name}`);

test('names each missing object once, at the line that asks for it', () => {
  const web = workload({
    container: {
      env: [{ name: 'A', valueFrom: { secretKeyRef: { name: 'keys' } } }],
      envFrom: [{ secretRef: { name: 'keys' } }],
    },
    pod: {
      serviceAccountName: 'robot',
      initContainers: [{ name: 'init', envFrom: [{ configMapRef: { name: 'settings' } }] }],
      volumes: [
        { persistentVolumeClaim: { claimName: 'data' } },
        { projected: { sources: [{ secret: { name: 'tls' } }] } },
      ],
    },
  });
  expect(missing(web)).toEqual([
    'ServiceAccount/robot',
    'ConfigMap/settings',
    'Secret/keys',
    'PersistentVolumeClaim/data',
    'Secret/tls',
  ]);
  for (const { name, line } of missingReferences(manifestsOf(web)))
    expect(toYaml(web).split('\n')[line - 1]).toContain(name);
});

test('what is given, optional or in every namespace is not missing', () => {
  const volumes = [
    { secret: { secretName: 'given' } },
    { secret: { secretName: 'extra', optional: true } },
    { configMap: { name: 'kube-root-ca.crt' } },
    { name: 'data', persistentVolumeClaim: { claimName: 'data' } },
  ];
  const pod = { volumes, serviceAccountName: 'default', imagePullSecrets: [{ name: 'registry' }] };
  const web = workload({ kind: 'StatefulSet', pod, spec: { volumeClaimTemplates: [{ metadata: { name: 'data' } }] } });
  expect(missing(web, object('v1', 'Secret', 'given'))).toEqual([]);
});

test('an object in another namespace does not count', () => {
  const pod = object('v1', 'Pod', 'p', { volumes: [{ configMap: { name: 'c' } }] }, { namespace: 'a' });
  expect(missing(pod, object('v1', 'ConfigMap', 'c', undefined, { namespace: 'b' }))).toEqual(['ConfigMap/c']);
});

const mounting = workload({ pod: { volumes: [{ secret: { secretName: 'tls' } }] } });
const podOf = (container) => ({ template: { spec: { containers: [{ name: 'make', image: 'make', ...container }] } } });
const role = {
  ...object('rbac.authorization.k8s.io/v1', 'Role', 'r'),
  rules: [{ verbs: ['create'], resources: ['secrets'] }],
};

test.for([
  ['a Job names it', [object('batch/v1', 'Job', 'j', podOf({ args: ['--secret-name=tls'] }))], []],
  ['a Job may create Secrets', [object('batch/v1', 'Job', 'j', podOf()), role], []],
  [
    'an init container names it',
    [workload({ name: 'b', pod: { initContainers: [{ name: 'i', args: ['tls'] }] } })],
    [],
  ],
  ['a Job has nothing to do with it', [object('batch/v1', 'Job', 'j', podOf({ args: ['--tls-off'] }))], ['Secret/tls']],
  ['nothing runs under the role', [role], ['Secret/tls']],
])('a Secret, when %s', ([, others, expected]) => {
  expect(missing(mounting, ...others)).toEqual(expected);
});

test('what a CronJob needs is not missed', () => {
  const spec = { jobTemplate: { spec: podOf({ envFrom: [{ secretRef: { name: 'backup' } }] }) } };
  expect(missing(object('batch/v1', 'CronJob', 'c', spec))).toEqual([]);
});
