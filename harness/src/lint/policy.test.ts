import { expect, test } from 'vitest';
import { manifestsOf, service } from '../manifests/testing/objects.ts';
import { standard } from '../policy/standard.ts';
import { lint, mendErrors } from './index.ts';
import { probe, sleep, sound, strategy } from './testing/sound.ts';

const linted = (changes, policy = {}, lagMs?) =>
  lint(manifestsOf(...sound(changes)), lagMs, { ...standard, ...policy });
const graded = (...given) => linted(...given).findings.map(({ rule, severity }) => `${rule} ${severity}`);
const grace = (seconds) => ({ pod: { terminationGracePeriodSeconds: seconds } });
const budget = (phases) => ({ annotations: { 'no502.dev/shutdown-budget': phases } });
const redis = (container) => ({ container: { image: 'redis:8', ...container } });
const noSleep = { container: { lifecycle: undefined } };

test.for([
  ['no sleep', noSleep, true],
  ['a sleep as short as the lag', { container: { lifecycle: sleep(5) } }, true],
  ['a short sleep that outlasts the lag', { container: { lifecycle: sleep(6) } }, false],
  ['a hook whose time cannot be told', { container: { lifecycle: { preStop: probe('/drain') } } }, false],
  ['a datastore with no sleep', redis({ lifecycle: undefined }), false],
  ['no readiness probe', { container: { readinessProbe: undefined } }, true],
  ['a startup probe in its place', { container: { readinessProbe: undefined, startupProbe: probe('/') } }, false],
  ['no liveness probe', { container: { livenessProbe: undefined } }, false],
  ['Recreate', { spec: { strategy: { type: 'Recreate' } } }, true],
  ['a rollout that may stop every pod', { spec: { strategy: strategy(1, 3) } }, true],
  ['a rollout that may stop all but one', { spec: { strategy: strategy(1, 2) } }, false],
  ['one pod and no surge', { spec: { replicas: 1, strategy: strategy(0, '25%') } }, true],
  ['the default grace period', grace(undefined), false],
  ['a grace period that the hook uses up', grace(10), true],
  ['a budget above the grace period', budget('http=51s'), true],
  ["a budget above the standard's alone", { ...budget('http=51s'), ...grace(90) }, false],
  ['a hook that cannot run', { container: { lifecycle: { preStop: { exec: { command: ['sleep 10'] } } } } }, true],
  ['a misspelt selector', { services: [service({ app: 'wbe' })] }, true],
  ['a dead port', { services: [service({ ports: [{ port: 80, targetPort: 'htpp' }] })] }, true],
  ['unready pods in the Service', { services: [service({ publishNotReadyAddresses: true })] }, true],
  ['one replica', { spec: { replicas: 1 } }, false],
])('whether %s loses requests', ([, changes, loses]) => {
  const { findings } = linted(changes, {}, 5000);
  expect(findings).not.toEqual([]);
  expect(findings.some(({ losesRequests }) => losesRequests)).toBe(loses);
});

test("the policy's sleep and grace period replace the standard's", () => {
  const quick = { sleepSeconds: 5, graceSeconds: 30 };
  expect(graded({ container: { lifecycle: sleep(5) }, ...grace(undefined) }, quick)).toEqual([]);
  expect(linted({}, { sleepSeconds: 15, graceSeconds: 90 }).findings).toMatchObject([
    { message: expect.stringContaining('your policy asks for 90 s') },
    { message: expect.stringContaining('your policy asks for 15 s') },
  ]);
  expect(graded({ container: { lifecycle: sleep(5) }, ...grace(30) }, quick, 25_000)).toEqual([
    'R-SHUT-K8S-X2 error',
    'R-SHUT-K8S-X1 error',
  ]);
});

test("the policy's probe paths replace the standard's", () => {
  const paths = { readinessPath: '/readyz', livenessPath: '/livez' };
  expect(graded({ container: { readinessProbe: probe('/readyz'), livenessProbe: probe('/livez') } }, paths)).toEqual(
    [],
  );
  expect(linted({}, paths).findings).toMatchObject([{ fix: expect.stringContaining('/readyz and /livez') }]);
});

test('a rule can be raised, lowered or switched off', () => {
  const rules = { 'single-replica': 'error', 'R-SHUT-K8S-X1': 'warning', 'R-SHUT-K8S-X2': 'off' };
  expect(graded({ ...noSleep, ...grace(30), spec: { replicas: 1 } }, { rules })).toEqual([
    'R-SHUT-K8S-X1 warning',
    'single-replica error',
  ]);
});

test('switching a wide rule off leaves the narrow one within it', () => {
  expect(graded({ container: { readinessProbe: undefined } }, { rules: { 'R-SHUT-K8S-2': 'off' } })).toEqual([
    'no-readiness-probe error',
  ]);
});

test.for([
  [{ workload: 'web' }, true],
  [{ workload: 'w*' }, true],
  [{ workload: 'deploy/web' }, true],
  [{ workload: 'shop/*/*' }, true],
  [{ workload: 'web', rules: ['R-SHUT-K8S-X1'] }, true],
  [{ workload: 'web', rules: ['single-replica'] }, false],
  [{ workload: 'we' }, false],
  [{ workload: 'w.b' }, false],
  [{ workload: 'statefulset/web' }, false],
  [{ workload: 'other/deployment/web' }, false],
])('the waiver %j holds: %s', ([waiver, holds]) => {
  const waivers = [{ ...waiver, reason: 'Not ours' }];
  const { findings, waived } = linted({ ...noSleep, metadata: { namespace: 'shop' } }, { waivers });
  expect([findings.length, waived.map(({ reason }) => reason)]).toEqual(holds ? [0, ['Not ours']] : [1, []]);
});

test("tune mends to the policy's values, and only what fails the gate", () => {
  const manifests = manifestsOf(...sound({ container: { lifecycle: undefined, livenessProbe: undefined } }));
  const mended = (policy) => mendErrors(manifests[0].object, manifests, 0, { ...standard, ...policy });
  expect(mended({}).map(({ rule }) => rule)).toEqual(['R-SHUT-K8S-X1', 'R-SHUT-K8S-2']);
  expect(mended({ gate: 'lost-requests', sleepSeconds: 5 })).toMatchObject([{ change: { type: 'sleep', seconds: 5 } }]);
  expect(mended({ waivers: [{ workload: 'web', reason: 'Not ours' }] })).toEqual([]);
});

test.for([noSleep, { container: { lifecycle: { preStop: { exec: { command: ['sleep 10'] } } } } }])(
  'advice that names the sleep action says which Kubernetes has it: %#',
  (changes) => {
    const fixes = linted(changes).findings.filter(({ fix }) => fix.includes('sleep: {'));
    expect(fixes).toMatchObject([{ fix: expect.stringContaining('needs Kubernetes 1.30') }]);
  },
);
