import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { answersOf } from '../testing/applications.ts';
import { argsOf } from '../testing/cases.ts';
import { causesOf, no502, scratch } from '../testing/cli.ts';

function scenarioFile(scenario) {
  const file = join(scratch(), 'scenario.json');
  writeFileSync(file, JSON.stringify({ lag: '3s', ...scenario }));
  return file;
}

test.concurrent('the backend is rolled, and the frontend only measured', async () => {
  const target = { manifests: [resolve('scenarios/apps/sound-kept-alive.yaml')] };
  const file = scenarioFile({
    target,
    traffic: [{ workload: 'front', path: '/cart' }],
    faults: [{ rollout: { workload: 'api' } }],
  });
  const { exitCode, stderr, json } = await no502(['run', file]);
  expect(exitCode, stderr).toBe(0);
  expect(json.scenarios.map(({ pods, coverage }) => [pods.length, coverage.request, coverage.untested[0].id])).toEqual([
    [0, 'GET /cart', 'shutdown'],
    [2, 'GET /', 'work'],
  ]);
});

test.concurrent('an upgrade from a commit restarts only what changed, and stops a new pod of each', async () => {
  const folder = scratch();
  const file = join(folder, 'app.yaml');
  cpSync('scenarios/apps/sound-kept-alive.yaml', file);
  await execa('sh', ['-c', 'git init -q && git add . && git -c user.name=test -c user.email=test commit -qm old'], {
    cwd: folder,
  });
  writeFileSync(file, readFileSync(file, 'utf8').replace('reply(200), 100', 'reply(200), 90'));
  const { exitCode, stderr, json } = await no502(['verify', folder, '--from', 'git:HEAD', '--lag', '3s']);
  expect(exitCode, stderr).toBe(0);
  expect(json.scenarios.map(({ pods }) => pods.map(({ stoppedBy, version }) => `${stoppedBy} ${version}`))).toEqual([
    ['deletion new'],
    ['upgrade old', 'upgrade old', 'deletion new'],
  ]);
});

test('tune mends the one at fault, and proves the whole application', async () => {
  const flags = ['--workload', 'orders', '--workload', 'prices', '--lag', '3s'];
  const { exitCode, stderr, json } = await no502(['tune', 'scenarios/apps/deepest-has-no-hook.yaml', ...flags]);
  expect([exitCode, answersOf(json.before.scenarios), json.after?.verdict], stderr).toEqual([
    0,
    { orders: 'pass', prices: 'routing-lag' },
    'pass',
  ]);
  expect([json.patch, ...json.otherPatches].map(({ metadata }) => metadata.name)).toEqual(['orders', 'prices']);
});

test.concurrent('an Argo Rollout’s pods are tested, and its strategy is not', async () => {
  const [file, ...flags] = argsOf('sound-node');
  const input = readFileSync(file, 'utf8').replace('apps/v1\nkind: Deployment', 'argoproj.io/v1alpha1\nkind: Rollout');
  const { exitCode, stderr, scenario } = await no502(['verify', '-', ...flags], { stdin: 'pipe', input });
  expect([exitCode, scenario.coverage.untested.map(({ id }) => id)], stderr).toEqual([0, ['work', 'strategy']]);
});

test.concurrent('a command of the user’s finds no502’s own cluster', async () => {
  const faults = [{ command: ['kubectl', 'rollout', 'restart', 'deployment/web'] }];
  const file = scenarioFile({ target: { manifests: [argsOf('sound-node')[0]] }, traffic: [{ path: '/task' }], faults });
  const { exitCode, stderr, scenario } = await no502(['run', file]);
  expect([exitCode, scenario.pods.length], stderr).toEqual([0, 2]);
});

test.concurrent('a login is renewed before it expires, and its token stays secret', async () => {
  const out = scratch();
  const { exitCode, stderr, scenario } = await no502(['run', 'scenarios/login/scenario.yaml', '--out', out], {
    env: { PASSWORD: 'ZQpassword30' },
  });
  expect([exitCode, scenario.seconds.faults > 8], stderr).toEqual([0, true]);
  expect(stderr + readFileSync(join(out, 'timeline.jsonl'), 'utf8')).not.toMatch(/ZQ[a-z]+\d\d/);
});

test.concurrent('--fail-fast gives the same first cause, and applies no more faults', async () => {
  const run = await no502(['verify', ...argsOf('no-prestop'), '--fail-fast', '--repeat', '3']);
  expect([run.exitCode, causesOf(run)[0], run.stderr.match(/: rollout$/gm).length], run.stderr).toEqual([
    1,
    'routing-lag',
    1,
  ]);
});
