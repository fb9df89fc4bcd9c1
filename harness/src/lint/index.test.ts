import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readManifests } from '../manifests/read/read.ts';
import { findTarget } from '../manifests/target/target.ts';
import { manifestsOf, object, service, toYaml, workload } from '../manifests/testing/objects.ts';
import { InputError } from '../support/errors.ts';
import { packagePath } from '../support/package.ts';
import { applyChanges } from '../manifests/edit/apply-change.ts';
import { lint, mendErrors } from './index.ts';
import { probe, sound } from './testing/sound.ts';

const broken = (...objects) => lint(manifestsOf(...objects)).findings.map(({ rule }) => rule);

test("the sample's manifests are clean", async () => {
  expect(lint(await readManifests([packagePath('k8s/order-service')]))).toMatchObject({
    findings: [],
    waived: [],
    skipped: [],
  });
});

test("the standard's own budget of 61 s fails, and the advice is to shrink a phase", () => {
  const annotations = { 'no502.dev/shutdown-budget': 'consumer=15s, relay=10s, http=25s, pool=1s' };
  expect(lint(manifestsOf(...sound({ annotations }))).findings).toMatchObject([
    {
      rule: 'R-SHUT-OBS-1',
      message: expect.stringContaining('preStop 10 s + consumer 15 s + relay 10 s + http 25 s + pool 1 s = 61 s'),
      fix: expect.stringMatching(/^Shrink a phase by 1 s/),
    },
  ]);
});

test('rules about traffic need a Service, or a port where the input has no Service', () => {
  expect(broken(workload())).toContain('R-SHUT-K8S-X1');
  expect(broken(workload({ container: { ports: [] } }), service())).toContain('R-SHUT-K8S-X1');
  expect(broken(workload(), service({ ports: [] }))).toContain('R-SHUT-K8S-X1');
  expect(broken(workload({ container: { ports: [] } }))).toEqual(['R-SHUT-K8S-X2']);
  expect(
    broken(workload(), ...sound({ name: 'other', services: [service({ name: 'other' })], budgets: [] }).slice(0, 2)),
  ).not.toContain('R-SHUT-K8S-X1');
  expect(broken(workload(), service({ app: 'misspelt' }))).toContain('R-SHUT-K8S-X1');
});

test('a rule reports once for each workload, and its worst case', () => {
  const container = { lifecycle: { preStop: { exec: { command: ['/drain'] } } } };
  const { findings } = lint(
    manifestsOf(...sound({ container, sidecar: { ports: [{ containerPort: 81 }] }, services: [] })),
  );
  expect(findings.filter(({ rule }) => rule === 'R-SHUT-K8S-X1')).toMatchObject([{ severity: 'error' }]);
});

test("a patch is skipped, and a Job gets none of the standard's rules", () => {
  const { template } = workload().spec;
  expect(
    broken(object('apps/v1', 'Deployment', 'web', { template }), object('batch/v1', 'Job', 'a', { template })),
  ).toEqual([]);
});

test('a waiver needs a reason, covers one rule of one workload, and is listed', () => {
  const annotations = { 'no502.dev/waive-R-SHUT-K8S-X2': 'Exits at once' };
  const worker = (name, more) => workload({ name, container: { ports: [] }, ...more });
  const silent = { annotations: { 'no502.dev/waive-R-SHUT-K8S-X2': null } };
  const { findings, waived } = lint(
    manifestsOf(worker('a', { annotations }), worker('b', { metadata: { annotations } }), worker('c', silent)),
  );
  expect(waived).toMatchObject(
    ['a', 'b'].map((name) => ({ workload: name, rule: 'R-SHUT-K8S-X2', reason: 'Exits at once' })),
  );
  expect(findings).toMatchObject(['R-SHUT-K8S-X2', 'bad-annotation'].map((rule) => ({ workload: 'c', rule })));
});

test('any value in any field is linted or refused, and never crashes', async () => {
  const pathsIn = (value) =>
    typeof value === 'object'
      ? Object.keys(value).flatMap((key) => [[key], ...pathsIn(value[key]).map((rest) => [key, ...rest])])
      : [];
  const whole = sound({
    sidecar: { command: ['sh', '-c', 'a'], env: [{ name: 'A' }] },
    annotations: { 'no502.dev/shutdown-budget': 'a=1s' },
  });
  const odd = fc.constantFrom(
    undefined,
    null,
    '',
    'constructor',
    '50%',
    0,
    -1,
    1.5,
    true,
    [],
    [null],
    [{}],
    {},
    { a: null },
  );
  await fc.assert(
    fc.property(fc.constantFrom(...pathsIn(whole).filter(({ length }) => length > 1)), odd, (path, value) => {
      const objects = structuredClone(whole);
      path.slice(0, -1).reduce((parent, key) => parent[key], objects)[path.at(-1)] = value;
      try {
        const manifests = manifestsOf(...objects);
        expect(JSON.stringify(lint(manifests))).not.toMatch(/undefined|NaN|null|\[object/);
        expect(findTarget(manifests).paths).toContain('/');
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }),
    { seed: 502, numRuns: 1500 },
  );
});

const { template } = workload({ pod: { terminationGracePeriodSeconds: 1 } }).spec;

test.for([
  ['argoproj.io/v1alpha1', 'Rollout', { template, strategy: { canary: {} } }],
  ['apps.openshift.io/v1', 'DeploymentConfig', { template, selector: { app: 'web' } }],
  ['apps/v1', 'ReplicaSet', { template }],
  ['v1', 'ReplicationController', { template }],
  ['example.test/v1', 'Fleet', { podTemplate: template }],
])('the pod template of a %s %s is checked, at its own lines', ([apiVersion, kind, spec]) => {
  const objects = [object(apiVersion, kind, 'web', spec), service()];
  const { findings, checked } = lint(manifestsOf(...objects));
  expect(checked).toEqual([{ kind, name: 'web', file: 'app.yaml', line: 1 }]);
  expect(findings.slice(0, 3).map(({ rule }) => rule)).toEqual(['R-SHUT-K8S-1', 'R-SHUT-K8S-X1', 'R-SHUT-K8S-2']);
  expect(toYaml(...objects).split('\n')[findings[0].line - 1]).toContain('terminationGracePeriodSeconds');
});

test('a Knative Service and a CronJob are checked, and not told to set what they cannot use', () => {
  const pod = {
    spec: { containers: [{ image: 'app:1', command: ['sh', '-c', 'a; b'], ports: [{ containerPort: 80 }] }] },
  };
  const named = { spec: { containers: [{ name: 'job', ...pod.spec.containers[0] }] } };
  expect(
    broken(
      object('serving.knative.dev/v1', 'Service', 'a', { template: pod }),
      object('batch/v1', 'CronJob', 'b', { jobTemplate: { spec: { template: named } } }),
    ),
  ).toEqual(['shell-as-pid-1', 'shell-as-pid-1']);
});

test("a mistake in a custom kind's template is refused at its line", () => {
  const broken = structuredClone(template);
  broken.spec.containers[0].ports = 'http';
  expect(() => lint(manifestsOf(object('example.test/v1', 'Fleet', 'web', { template: broken })))).toThrow(
    /app.yaml:\d+: .*ports must be a list/,
  );
});

test.for([
  ['Redis', { ports: [{ containerPort: 6379 }], readinessProbe: undefined, livenessProbe: undefined }, 6379],
  [
    'gRPC beside metrics',
    {
      ports: [
        { name: 'metrics', containerPort: 1 },
        { name: 'grpc', containerPort: 2 },
      ],
      readinessProbe: { grpc: { port: 2 } },
      livenessProbe: undefined,
    },
    2,
  ],
  [
    'HTTPS with one check for both',
    {
      readinessProbe: { httpGet: { ...probe('/up').httpGet, scheme: 'HTTPS' } },
      livenessProbe: { httpGet: { ...probe('/up').httpGet, scheme: 'HTTPS' } },
    },
    8080,
  ],
])(
  'the probe fix for %s asks only whether the serving port is open, and following it ends the error',
  ([, container, port]) => {
    const manifests = manifestsOf(...sound({ container, services: [service({ ports: [{ port }] })] }));
    const errorsOf = (each) => lint(each).findings.filter(({ severity }) => severity === 'error');
    expect(errorsOf(manifests)).toMatchObject([
      { rule: 'R-SHUT-K8S-2', fix: expect.stringMatching(/^(?!.*(httpGet|metrics)).*tcpSocket/) },
    ]);
    const changes = mendErrors(manifests[0].object, manifests, 0).map(({ change }) => change);
    expect(errorsOf(applyChanges(changes, manifests[0], manifests))).toEqual([]);
  },
);

test('a rollout that a volume claim forbids is not simply told to surge', () => {
  const pod = { volumes: [{ name: 'data', persistentVolumeClaim: { claimName: 'data' } }] };
  const manifests = manifestsOf(...sound({ pod, spec: { strategy: { type: 'Recreate' } } }));
  expect(lint(manifests).findings[0].fix).toMatch(/^First do without the claim data/);
  expect(mendErrors(manifests[0].object, manifests, 0)).toEqual([]);
});
