import { openSync } from 'node:fs';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { packagePath } from '../support/package.ts';
import { program } from './program.ts';

/** The built command, with no program on PATH, so that it cannot reach Docker or a cluster. */
function no502(args, files = {}, options = {}) {
  const cwd = folderWith(files);
  const env = { PATH: cwd, HOME: cwd };
  return execa(process.execPath, [packagePath('harness/bin/no502.js'), ...args], {
    cwd,
    env,
    extendEnv: false,
    reject: false,
    ...options,
  });
}

const pathsOf = (command) => [
  [],
  ...command.commands.flatMap((each) => pathsOf(each).map((path) => [each.name(), ...path])),
];
const code = (fields) => `import { defineScenario, deletePod } from 'no502';

export default defineScenario({
  target: { manifests: ['k8s'] },
  ${fields},
});
`;

test.for(pathsOf(program(() => {})).map((path) => ({ path, name: path.join(' ') })))(
  'the help of $name has an example',
  async ({ path }) => {
    expect(await no502([...path, '--help'])).toMatchObject({
      exitCode: 0,
      stdout: expect.stringContaining(`Example:\n  ${['no502', ...path].join(' ')}`),
    });
  },
);

test.for([
  [['verfy'], {}, 'Did you mean verify?'],
  [['verify', 'web.yaml'], { 'web.yaml': 'apiVersion: v1\nkind: Service\nmetadata:\n\tname: web\n' }, 'web.yaml:4'],
  [['run', 's.ts'], { 's.ts': code("limits: { shutdown: 'soon' }") }, 's.ts:5: limits.shutdown: "soon"'],
  [['run', 's.ts'], { 's.ts': code('faults: [deletePod({ count: 0 })]') }, 's.ts:5: count: '],
  [['run', 's.ts'], { 's.ts': code('rate: ]') }, 's.ts:5: '],
  [['run', 'sample', '--method', 'HEAD'], {}, '--load needs an HTTP/1.1 GET'],
])('mistake %# exits with 2, and says where', async ([args, files, message]) => {
  expect(await no502(args, files)).toMatchObject({ exitCode: 2, stdout: '', stderr: expect.stringContaining(message) });
});

test('with --json, stdout holds one document, for a mistake too', async () => {
  const files = { 's.ts': code("description: 'Mine'"), 's.yaml': 'target: { manifests: [k8s] }\nrate: fast\n' };
  const json = async (file) => JSON.parse((await no502(['run', '--list', '--json', file], files)).stdout);
  expect(await json('s.ts')).toEqual({ scenarios: [{ name: 's', description: 'Mine' }] });
  expect(await json('s.yaml')).toEqual({ exitCode: 2, error: expect.stringContaining('s.yaml:2: rate: ') });
});

test('output that cannot be written is no success', async () => {
  const readOnly = openSync(packagePath('package.json'), 'r');
  const { exitCode, stderr } = await no502(['run', '--list', '--json'], {}, { stdout: readOnly });
  expect([exitCode, stderr]).toEqual([4, expect.stringContaining('The output cannot be written')]);
});

test('an --out that cannot be made ends the run at once', async () => {
  const { exitCode, stderr } = await no502(['run', '--out', '/proc/none/run']);
  expect([exitCode, stderr]).toEqual([4, expect.stringContaining("The run's folder cannot be made")]);
});
