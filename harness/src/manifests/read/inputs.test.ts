import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../testing/folder.ts';
import { isAmongInputs } from './inputs.ts';

test('an input is known by any path, and so is all that an overlay or a chart draws on', async () => {
  const folder = folderWith({
    'db.yaml': '',
    'old-patch.yaml': '',
    'values.yaml': '',
    'base/kustomization.yaml': 'resources: [web.yaml]',
    'base/web.yaml': '',
    'prod/kustomization.yaml': 'resources: [../base]',
    'chart/Chart.yaml': '',
    'chart/values.yaml': '',
  });
  const at = (name) => join(folder, name);
  symlinkSync(at('db.yaml'), at('link.yaml'));
  const isInput = (name) => isAmongInputs(at(name), ['db.yaml', 'prod', 'chart'].map(at), [at('values.yaml')]);
  for (const name of [
    'db.yaml',
    'link.yaml',
    'values.yaml',
    'base/web.yaml',
    'prod/kustomization.yaml',
    'chart/values.yaml',
  ])
    expect(await isInput(name), name).toBe(true);
  for (const name of ['old-patch.yaml', 'new.yaml']) expect(await isInput(name), name).toBe(false);
});
