import { join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { readApart } from '../manifests/read/apart.ts';
import { folderWith } from '../manifests/testing/folder.ts';
import { object, service, toYaml, workload } from '../manifests/testing/objects.ts';
import { standard } from '../policy/standard.ts';
import { lintRepository } from './repository.ts';
import { repository } from './testing/repository.ts';
import { sound } from './testing/sound.ts';

async function linted(files, options = {}, policy = standard) {
  const folder = folderWith(files);
  const result = lintRepository(await readApart([folder], options), undefined, policy);
  const short = (path) => relative(folder, path);
  const found = result.findings.map(({ rule, workload, file, overlays }) =>
    [rule, workload, short(file), ...overlays.map(short)].join(' '),
  );
  return { ...result, folder, found, refused: result.unreadable.map(({ file }) => short(file)) };
}

test('reads a base, three overlays, two charts and a stray template', async () => {
  const { found, checked, unreadable, folder } = await linted(repository);
  expect(found).toEqual([
    'R-SHUT-K8S-X2 web charts/admin/templates/web.yaml',
    'R-SHUT-K8S-X1 web base/web.yaml overlays/dev overlays/prod overlays/staging',
    'publishes-unready-pods web base/web.yaml overlays/dev overlays/prod overlays/staging',
    'single-replica web overlays/dev/patch.yaml overlays/dev',
  ]);
  expect(checked).toHaveLength(3);
  expect(unreadable).toEqual([
    { file: join(folder, 'deploy/job.yaml'), message: expect.stringMatching(/job.yaml:\d+: .*unrendered template/) },
  ]);
});

test('an overlay that mends a finding is not named with it, and one alone keeps its own names', async () => {
  const patch = 'patches: [{target: {kind: Service}, patch: "[{op: remove, path: /spec/publishNotReadyAddresses}]"}]';
  const files = { ...repository, 'overlays/prod/kustomization.yaml': `resources: [../../base]\n${patch}` };
  expect((await linted(files)).found).toContain(
    'publishes-unready-pods web base/web.yaml overlays/dev overlays/staging',
  );
  const { findings, refused } = await linted(repository, { exclude: ['charts', 'prod', 'staging', 'job.yaml'] });
  expect(findings[0]).toMatchObject({ workload: 'dev-web', namespace: 'dev' });
  expect(refused).toEqual([]);
});

test('a base is linted by itself when no overlay of it builds', async () => {
  const files = { ...repository, 'overlays/dev/kustomization.yaml': 'resources: [../../base, absent.yaml]' };
  const { found, refused } = await linted(files, { exclude: ['deploy', 'prod', 'staging'] });
  expect(refused).toEqual(['overlays/dev']);
  expect(found).toContain('R-SHUT-K8S-X1 web base/web.yaml base');
});

test('a broken base is reported once, and the charts are still linted', async () => {
  const { refused, checked } = await linted(
    { ...repository, 'base/web.yaml': 'a: 1\n  b: 2' },
    { exclude: ['deploy'] },
  );
  expect([refused.length, checked.length]).toEqual([1, 2]);
});

test('a waiver may use the name in the base', async () => {
  const waivers = [{ workload: 'web', rules: ['R-SHUT-K8S-X1'], reason: 'It waits in its code' }];
  const { waived } = await linted(repository, {}, { ...standard, waivers });
  expect(waived).toMatchObject([{ rule: 'R-SHUT-K8S-X1', overlays: { length: 3 } }]);
});

test('plain files are linted together, whatever their folders', async () => {
  const [web, itsService, budget] = sound();
  const files = { 'apps/web.yaml': toYaml(web), 'net/web.yaml': toYaml(itsService), 'pdb.yaml': toYaml(budget) };
  expect(await linted(files)).toMatchObject({ found: [], refused: [] });
});

test('plain files that clash are linted apart, each with what they share', async () => {
  const [, itsService, budget] = sound();
  const version = (name, changes) => toYaml(sound({ name, ...changes })[0]);
  const files = {
    'shared.yaml': toYaml(itsService, budget, service({ name: 'api' })),
    'env/dev/web.yaml': version('web', { spec: { replicas: 1 } }),
    'env/prod/web.yaml': version('web'),
    'api-1.yaml': version('api', { spec: { replicas: 0 } }),
    'api-2.yaml': version('api', { spec: { replicas: 1 } }),
  };
  expect(await linted(files)).toMatchObject({
    found: ['single-replica api api-2.yaml', 'single-replica web env/dev/web.yaml'],
    checked: { length: 4 },
    refused: [],
  });
});

test('a clash in one file is refused with its kind and namespace, unless no rule reads that kind', async () => {
  const twice = (make) => toYaml(make(1), make(2));
  const { unreadable, checked } = await linted({
    'a.yaml': twice((replicas) => workload({ name: 'a', metadata: { namespace: 'shop' }, spec: { replicas } })),
    'b.yaml': `${twice((n) => ({ ...object('v1', 'ConfigMap', 'b'), data: { n: `${n}` } }))}---\n${toYaml(workload())}`,
  });
  expect(unreadable).toMatchObject([{ message: expect.stringContaining('Deployment a in namespace shop is also') }]);
  expect(checked).toMatchObject([{ name: 'web' }]);
});

test("a mistake in a custom kind's template costs only its own file", async () => {
  const { template } = workload({ container: { ports: 'http' } }).spec;
  const files = {
    'a.yaml': toYaml(object('example.test/v1', 'Fleet', 'a', { template })),
    'b.yaml': toYaml(...sound()),
  };
  expect(await linted(files)).toMatchObject({ refused: ['a.yaml'], checked: [{ name: 'web' }] });
});
