import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { save } from './save.ts';

test('a file is written with its folder, and a path that cannot be names the flag', async () => {
  const file = join(folderWith({}), 'new', 'patch.yaml');
  await save('--write', file, 'text');
  expect(readFileSync(file, 'utf8')).toBe('text');
  await expect(save('--write', join(file, 'under'), '')).rejects.toThrow('--write cannot write');
});
