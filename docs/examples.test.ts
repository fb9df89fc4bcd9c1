import { globSync, mkdirSync, mkdtempDisposableSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { execa, parseCommandString } from 'execa';
import { loadAll } from 'js-yaml';
import { expect, test, vi } from 'vitest';
import { causeIds } from '../harness/src/diagnosis/index.ts';
import { program } from '../harness/src/cli/program.ts';
import { loadScenarios } from '../harness/src/scenario/files.ts';
import { builtInNames } from '../harness/src/scenario/find.ts';
import { readSettings } from '../harness/src/settings/read.ts';
import { stockImageSwaps } from '../harness/src/support/images.ts';
import { excuses } from '../harness/src/verdict/excuses/index.ts';
import { obligations } from '../harness/src/verdict/obligations/index.ts';

const pages = ['README.md', ...globSync('docs/*.md')].map((file) => ({ file, text: readFileSync(file, 'utf8') }));
const blocks = (language) =>
  pages.flatMap(({ file, text }) =>
    [...text.matchAll(new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'gm'))].map(([, code]) => ({ file, code })),
  );

/** Inside the checkout, where `no502` resolves. */
function scratch() {
  mkdirSync('.no502', { recursive: true });
  return mkdtempDisposableSync('.no502/examples-');
}

test('the TypeScript examples that use no502 pass the type checker', async () => {
  using folder = scratch();
  const examples = blocks('ts').filter(({ code }) => code.includes("'no502"));
  examples.forEach(({ code }, index) => writeFileSync(join(folder.path, `${index}.ts`), code));
  writeFileSync(join(folder.path, 'tsconfig.json'), JSON.stringify({ extends: '../../tsconfig.json', include: ['.'] }));
  const { exitCode, stdout } = await execa('tsc', ['--project', folder.path], { preferLocal: true, reject: false });
  expect(examples.length).toBeGreaterThan(2);
  expect(exitCode, stdout).toBe(0);
});

test.for(blocks('yaml'))('a YAML example in $file is valid', async ({ file, code }) => {
  using folder = scratch();
  for (const name of ['TOKEN', 'PASSWORD']) vi.stubEnv(name, 'a-secret');
  writeFileSync(join(folder.path, 'example.yaml'), code);
  if (file === 'docs/settings.md') writeFileSync(join(folder.path, 'no502.yaml'), code.replace(/^extends:.*/, ''));
  await readSettings(join(folder.path, 'no502.yaml'));
  expect(
    /^target:/m.test(code) && file !== 'docs/settings.md' ? await loadScenarios([folder.path]) : loadAll(code),
  ).not.toHaveLength(0);
});

const commands = blocks('sh').flatMap(({ code }) =>
  [...code.matchAll(/(?:\bno502|npm start --) ([a-z][^#|>\n]*)/g)].map(([, line]) => line.trim()),
);

test.for(commands)('`no502 %s` is a command with real flags', async (line) => {
  const root = program(() => {});
  const action = vi.fn();
  for (const command of root.commands.flatMap((each) => (each.commands.length > 0 ? each.commands : each)))
    command.action(action);
  await root.parseAsync(parseCommandString(line), { from: 'user' });
  expect(action).toHaveBeenCalledOnce();
});

test.for(pages)('the links of $file lead somewhere', ({ file, text }) => {
  const links = [...text.matchAll(/\]\((?!https?:|#)([^)#]+)/g)].map(([, path]) => join(dirname(file), path));
  expect(links.filter((path) => !statSync(path, { throwIfNoEntry: false }))).toEqual([]);
});

test.for([
  ['docs/causes.md', causeIds],
  ['docs/verdict.md', [...excuses.map(({ id }) => id), ...Object.keys(obligations)]],
  ['docs/scenarios.md', builtInNames()],
  ['docs/clusters.md', Object.keys(stockImageSwaps())],
])('%s names each of what it describes', ([file, names]) => {
  expect(names.filter((name) => !readFileSync(file, 'utf8').includes(`\`${name}\``))).toEqual([]);
});
