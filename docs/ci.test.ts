import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { folderWith } from '../harness/src/manifests/testing/folder.ts';

const read = (path) => readFileSync(new URL(path, import.meta.url), 'utf8');
const action = parse(read('../action.yml'));
const step = action.runs.steps.find(({ id }) => id === 'run');

/** Runs the action's main step as GitHub does, with a no502 that prints its arguments and exits as `codes` says. */
async function runAction(inputs, codes = {}) {
  const cwd = folderWith({
    'harness/bin/no502.js': `console.log(JSON.stringify(process.argv.slice(2))); process.exitCode = ${JSON.stringify(codes)}[process.argv[2]];`,
    'no502-run/trend/summary.md': 'Slower',
    summary: '',
  });
  const valueOf = (_, name) => inputs[name] ?? action.inputs[name].default;
  const given = Object.entries(step.env).map(([name, text]) => [
    name,
    text.replace(/\$\{\{ inputs\.(\w+) \}\}/, valueOf),
  ]);
  const runner = { GITHUB_ACTION_PATH: cwd, RUNNER_TEMP: cwd, GITHUB_OUTPUT: 'output', GITHUB_STEP_SUMMARY: 'summary' };
  const env = { ...Object.fromEntries(given), ...runner };
  const { exitCode, stdout } = await execa('bash', ['-eo', 'pipefail', '-c', step.run], {
    cwd,
    env,
    reject: false,
    lines: true,
  });
  expect(readFileSync(join(cwd, 'output'), 'utf8')).toBe(`exit-code=${exitCode}\n`);
  return {
    exitCode,
    calls: stdout.map((line) => JSON.parse(line)),
    summary: readFileSync(join(cwd, 'summary'), 'utf8'),
  };
}

test('no expression is written into a script', () => {
  expect(action.runs.steps.filter(({ run }) => run?.includes('${{'))).toEqual([]);
});

test('arguments are split, and nothing in them is run or expanded', async () => {
  const { calls } = await runAction({ args: `k8s/ -H 'a: b c'\n  "$(echo a)" $HOME * ; \`true\``, out: 'my run' });
  expect(calls).toEqual([
    ['verify', '--out', 'my run', 'k8s/', '-H', 'a: b c', '$(echo a)', '$HOME', '*', ';', '`true`'],
  ]);
});

test.each([
  [{ command: 'run' }, {}, { exitCode: 0, calls: [['run', '--out', 'no502-run']] }],
  [{ command: 'lint', args: 'k8s/' }, { lint: 1 }, { exitCode: 1, calls: [['lint', 'k8s/']] }],
  [{ args: "'open" }, {}, { exitCode: 2, calls: [] }],
  [{ against: 'old' }, { verify: 3 }, { exitCode: 3, calls: [['verify', '--out', 'no502-run']] }],
  [{ against: 'old' }, {}, { exitCode: 0, summary: '' }],
  [{ against: 'old' }, { report: 1 }, { exitCode: 1, summary: 'Slower' }],
])('with %j, when no502 ends with %j', async (inputs, codes, outcome) => {
  expect(await runAction(inputs, codes)).toMatchObject(outcome);
});

test("the examples are YAML, and use only the action's inputs", () => {
  const [github, gitlab] = [...read('ci.md').matchAll(/```yaml\n(.*?)```/gs)].map(([, text]) => parse(text));
  const used = github.jobs.verify.steps.find(({ uses }) => uses?.includes('no502')).with;
  expect(Object.keys(action.inputs)).toEqual(expect.arrayContaining(Object.keys(used)));
  expect(gitlab.no502.script.filter((line) => typeof line !== 'string')).toEqual([]);
});
