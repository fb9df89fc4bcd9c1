import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readManifests } from '../manifests/read/read.ts';
import { findTarget } from '../manifests/target/target.ts';
import { manifestsOf, object, service, workload } from '../manifests/testing/objects.ts';
import { InputError } from '../support/errors.ts';
import { packagePath } from '../support/package.ts';
import { lint } from './index.ts';
import { sound } from './testing/sound.ts';

const broken = (...objects) => lint(manifestsOf(...objects)).findings.map(({ rule }) => rule);

test("the sample's manifests are clean", async () => {
  expect(lint(await readManifests([packagePath('k8s/order-service')]))).toEqual({ findings: [], waived: [] });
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
  expect(broken(workload(), service({ app: 'other' }))).toEqual(['R-SHUT-K8S-X2']);
});

test('a rule reports once for each workload, and its worst case', () => {
  const container = { lifecycle: { preStop: { exec: { command: ['/drain'] } } } };
  const { findings } = lint(
    manifestsOf(...sound({ container, sidecar: { ports: [{ containerPort: 81 }] }, services: [] })),
  );
  expect(findings.filter(({ rule }) => rule === 'R-SHUT-K8S-X1')).toMatchObject([{ severity: 'error' }]);
});

test('patches and jobs are not workloads', () => {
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
