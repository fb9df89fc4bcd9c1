import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { SetupError } from '../../support/errors.ts';
import { placeOf } from '../fields.ts';
import { isWorkload } from '../kinds.ts';
import { readManifests } from '../read/read.ts';
import { folderWith, textAt } from '../testing/folder.ts';
import { object, service, toYaml, workload } from '../testing/objects.ts';

const pod = { terminationGracePeriodSeconds: 20, containers: [{ name: 'proxy', image: 'proxy:1' }] };
const files = {
  'base/kustomization.yaml': 'resources: [web.yaml]',
  'base/web.yaml': toYaml(service(), workload({ pod: { terminationGracePeriodSeconds: 60 } })),
  'prod/kustomization.yaml': toYaml({
    namePrefix: 'prod-',
    resources: ['../base'],
    patches: [{ path: 'patch.yaml' }],
    configMapGenerator: [{ name: 'settings', literals: ['a=1'] }],
  }),
  'prod/patch.yaml': toYaml(object('apps/v1', 'Deployment', 'web', { template: { spec: pod } })),
};

test.each(['', 'prod', 'prod/kustomization.yaml'])(
  'builds the overlay, and not its base again, given "%s"',
  async (input) => {
    const manifests = await readManifests([join(folderWith(files), input)]);
    expect(manifests.map((each) => each.object.metadata.name)).toEqual([
      expect.stringMatching(/^prod-settings-/),
      'prod-web',
      'prod-web',
    ]);
  },
);

test('cites the base, or the patch that sets the field', async () => {
  const folder = folderWith(files);
  const web = (await readManifests([folder])).find(isWorkload);
  const at = (...path) => textAt(placeOf(web, ['spec', 'template', 'spec', ...path]));
  expect(web.file).toBe(join(folder, 'base/web.yaml'));
  expect(at('terminationGracePeriodSeconds')).toBe('terminationGracePeriodSeconds: 20');
  expect([0, 1].map((index) => at('containers', index, 'lifecycle'))).toEqual(['- name: proxy', '- name: app']);
});

test.each([
  [{ 'base/web.yaml': 'a: 1\n  b: 2' }, 'base/web.yaml:2: cannot read'],
  [{ 'base/kustomization.yaml': 'resources: [absent.yaml]' }, /cannot render it.*absent.yaml/s],
  [{ 'base/kustomization.yaml': 'resources: [../prod]' }, 'includes itself'],
  [{ 'base/web.yaml': 'kind: Secret\nstringData: {password: hunter2}' }, /^(?!.*hunter2).*cannot render it/s],
  [{ 'base/kustomization.yaml': 'secretGenerator: [{name: a, literals: [hunter2]}]' }, /^(?!.*hunter2).*literal/s],
  [{ 'base/kustomization.yaml': 'patches: [{patch: "kind: Secret\\npassword: hunter2"}]' }, /^(?!.*hunter2).*render/s],
  [{ 'test/kustomization.yaml': 'namePrefix: prod-\nresources: [../base]' }, 'Name one overlay'],
])('refuses a broken folder: %#', async (change, message) => {
  await expect(readManifests([folderWith({ ...files, ...change })])).rejects.toThrow(message);
});

test('says when the tool is missing', async ({ onTestFinished }) => {
  const folder = folderWith(files);
  vi.stubEnv('PATH', folder);
  onTestFinished(() => void vi.unstubAllEnvs());
  await expect(readManifests([folder])).rejects.toThrow(SetupError);
});
