import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { loadScenarios } from './files.ts';

const head = 'target:\n  manifests: [web.yaml]\n';
const load = (name, text) => loadScenarios([join(folderWith({ [name]: text }), name)]);

test('a scenario takes its name and its paths from its file, and has defaults', async () => {
  const folder = folderWith({ 'shop.yaml': `${head}  with: [elsewhere.yaml]\nlag: aws-alb\n`, 'web.yaml': '' });
  expect(await loadScenarios([join(folder, 'shop.yaml')])).toMatchObject([
    {
      name: 'shop',
      target: { manifests: [join(folder, 'web.yaml')], with: ['elsewhere.yaml'] },
      faults: { length: 2 },
      lag: expect.any(Number),
      requestTimeout: 10_000,
    },
  ]);
});

test.for([
  [`${head}fautls: [rollout]`, 's.yaml:3: fautls: there is no such field.'],
  [`${head}faults:\n  - rollout\n  - explode`, 's.yaml:5: faults[1]: expected one of the faults'],
  [`${head}faults:\n  - rollout:\n      imag: web:2`, 's.yaml:5: faults[0].rollout.imag: there is no such field.'],
  [`${head}limits:\n  shutdown: soon`, 's.yaml:4: limits.shutdown: "soon" is not a duration'],
  [`${head}lag:`, 's.yaml:3: lag: expected a duration'],
  [`${head}traffic:\n  - path:\u00A0/a`, 's.yaml:4: traffic[0] (this line has a no-break space): expected'],
  [`${head}lag: slow`, 's.yaml:3: lag: "slow" is neither a duration nor one of'],
  [`${head}traffic:\n  - path: /a\n  - path: b`, 's.yaml:5: traffic[1].path: a path starts with /.'],
  [`${head}ledger:\n  write: { path: /a }\n  read: /a/{{key}}`, 's.yaml:4: ledger.write: put {{key}} in'],
  [`${head}---\n${head}rate: 0`, 's.yaml:6: rate: '],
  [`${head}url: \${NO502_UNSET}`, 's.yaml:3: url: the environment variable NO502_UNSET is not set.'],
  ['name: x', 's.yaml:1: target: this field is required.'],
  ['target: {}', 's.yaml:1: target: give one of `manifests`, `live` and `watch`.'],
  ['# Nothing', 's.yaml:1: there is no scenario here.'],
  ['apiVersion: v1\nkind: Service', 's.yaml:1: this is a manifest.'],
])('%j is refused with its field and line', async ([text, message]) => {
  await expect(load('s.yaml', text)).rejects.toThrow(message);
});

test('values come from the environment, unless the dollar is doubled', async () => {
  vi.stubEnv('NO502_TOKEN', 'a$&b');
  const [{ traffic }] = await load(
    's.yaml',
    `${head}traffic:\n  - headers: { a: "Bearer \${NO502_TOKEN}", b: "$\${HOME}" }`,
  );
  vi.unstubAllEnvs();
  expect(traffic[0].headers).toEqual({ a: 'Bearer a$&b', b: '${HOME}' });
});

test('a folder gives its scenarios in order, and passes over all else that has a `target`', async () => {
  const folder = folderWith({
    'b/two.json': JSON.stringify({ target: { manifests: ['x'] } }),
    'a.yaml': `${head}  patch:\n    apiVersion: apps/v1\n`,
    'autoscaler.yaml':
      'apiVersion: autoscaling/v2\nspec:\n  metrics:\n    - resource:\n        target: { type: Utilization }\n',
    'compose.yaml': 'services:\n  web:\n    build:\n      target: dev\n',
    'template.yaml': 'apiVersion: v1\n{{ if .Values.a }}\ntarget: {{ .Values.a }}\n{{ end }}\n',
    'tool.ts': 'throw new Error("never run");',
    'node_modules/c.yaml': head,
  });
  expect((await loadScenarios([folder])).map(({ name }) => name)).toEqual(['a', 'two']);
});

test('a broken scenario in a folder is reported, and so is a folder with none', async () => {
  await expect(loadScenarios([folderWith({ 'a.yaml': head, 'b.yaml': `${head}faults: [rollout` })])).rejects.toThrow(
    /b.yaml:\d/,
  );
  await expect(loadScenarios([folderWith({})])).rejects.toThrow('holds no scenario');
});

test('a built-in scenario is found by name, and a wrong name lists them', async () => {
  expect(await loadScenarios(['bad-release'])).toMatchObject([{ name: 'bad-release' }]);
  await expect(loadScenarios(['bad-relase'])).rejects.toThrow(/neither a file nor .* node-drain/);
});
