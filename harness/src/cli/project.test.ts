import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { sleep, sound } from '../lint/testing/sound.ts';
import { folderWith } from '../manifests/testing/folder.ts';
import { service, toYaml } from '../manifests/testing/objects.ts';
import { scenarioFilesIn } from '../scenario/find.ts';
import { readSettings } from '../settings/read.ts';
import { packagePath } from '../support/package.ts';
import { scenarioOfInputs } from './project.ts';

const app = (name, changes = {}) => toYaml(...sound({ name, services: [service({ name })], budgets: [], ...changes }));

const project = (more = {}) =>
  folderWith({
    'k8s/web.yaml': app('web', { container: { lifecycle: sleep(5), env: [{ name: 'API', value: 'http://api' }] } }),
    'k8s/api.yaml': app('api', { container: { livenessProbe: undefined } }),
    'k8s/draft.yaml': 'apiVersion: [',
    'no502.yaml': toYaml({
      target: { manifests: ['k8s'], exclude: ['draft.yaml'], ...more.target },
      traffic: [
        { workload: 'web', path: '/shop' },
        { workload: 'api', path: '/items' },
      ],
      lag: '2s',
      policy: { sleep: '5s', gate: 'lost-requests' },
      ...more.fields,
    }),
  });

/** The built command, with no program on PATH, so that it cannot reach Docker or a cluster. */
const no502 = (cwd, ...args) =>
  execa(process.execPath, [packagePath('harness/bin/no502.js'), ...args], {
    cwd,
    env: { PATH: cwd, HOME: cwd },
    extendEnv: false,
    reject: false,
  });

test('lint needs no arguments, and flags win', async () => {
  const folder = project();
  const exitCode = async (...args) => (await no502(folder, 'lint', ...args)).exitCode;
  expect([await exitCode(), await exitCode('--gate', 'errors'), await exitCode('--lag', '5s')]).toEqual([0, 1, 1]);
  expect(await exitCode('--gate', 'some')).toBe(2);
});

test.for(['verify', 'tune', 'certify'])('%s needs no arguments', async (command) => {
  const { exitCode, stdout, stderr } = await no502(project(), command, '--dry-run', '--json');
  expect(exitCode, stderr).toBe(0);
  expect(stdout).toMatch(/\/items.*\/shop/s);
});

test('a part of the project can be named, and keeps its own request', async () => {
  const folder = project({ target: { without: ['api'] } });
  const { exitCode, stdout, stderr } = await no502(folder, 'verify', 'k8s/web.yaml', '--dry-run', '--json');
  expect(exitCode, stderr).toBe(0);
  expect(stdout).toContain('/shop');
});

test('for the whole project, a request for no workload is a mistake', async () => {
  const folder = project({ fields: { traffic: [{ workload: 'wbe' }] } });
  expect((await no502(folder, 'verify', './k8s/', '--dry-run')).stderr).toContain('wbe is none of the workloads');
});

test.for(['verify', 'tune', 'lint'])('%s with nothing to read says where to name it', async (command) => {
  expect(await no502(folderWith({}), command)).toMatchObject({
    exitCode: 2,
    stderr: expect.stringContaining('target.manifests in no502.yaml'),
  });
});

async function scenarioOf(more, flags, inputs = []) {
  return scenarioOfInputs(inputs, flags, await readSettings(join(project(more), 'no502.yaml')));
}

test('flags win over the settings, and --exclude adds to them', async () => {
  expect(await scenarioOf({}, { lag: '9s', path: '/slow', exclude: ['old'] })).toMatchObject({
    lag: 9000,
    traffic: [{ path: '/slow' }],
    target: { exclude: ['draft.yaml', 'old'] },
    policy: { sleepSeconds: 5 },
  });
});

test('a setting that a flag has no room for gives way', async () => {
  const more = { target: { from: 'git:main' }, fields: { url: 'http://shop.test', load: 10, login: { path: '/in' } } };
  const { url, load, login, target } = await scenarioOf(more, { routes: 'new', path: '/', toImage: 'web:2' });
  expect([url, load, login, target.from]).toEqual([undefined, 0, undefined, []]);
});

test('a live workload takes the lag and the policy, and nothing about manifests', async () => {
  expect(await scenarioOf({ target: { from: 'git:main' } }, {}, ['deployment/web'])).toMatchObject({
    lag: 2000,
    target: { live: 'deployment/web', manifests: [], from: [] },
  });
});

test('settings are not taken for a scenario', async () => {
  expect(await scenarioFilesIn(project())).toEqual([]);
});
