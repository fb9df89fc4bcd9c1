import { globSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { packagePath } from './package.ts';

const read = (file) => readFileSync(packagePath(file), 'utf8');

test('the build inlines no library, and imports exactly those that the package depends on', () => {
  const code = globSync('dist/{cli,index,vitest,vitest-setup,chunks/*}.js', { cwd: packagePath('.') })
    .map(read)
    .join('\n');
  const imported = code
    .matchAll(/(?:^import .*|^\} from |import\()"((?:@[\w-]+\/)?[\w-]+)(?:\/[^"]*)?"/gm)
    .map(([, name]) => name);
  const { dependencies, peerDependencies } = JSON.parse(read('package.json'));
  const libraries = Object.keys({ ...dependencies, ...peerDependencies }).filter((name) => !name.startsWith('@types/'));
  expect(new Set(imported)).toEqual(new Set(libraries));
  expect(code).not.toMatch(/^\/\/ node_modules\//m);
});
