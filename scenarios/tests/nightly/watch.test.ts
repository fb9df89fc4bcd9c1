import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { loadAll } from 'js-yaml';
import { expect, test, vi } from 'vitest';
import { argsOf } from '../testing/cases.ts';
import { causesOf, scratch, start } from '../testing/cli.ts';
import { apiPort, getJson, kubeconfig, kubectl } from '../testing/cluster.ts';
import { existingCluster } from '../testing/existing-cluster.ts';

const { cluster, under } = existingCluster('watch');
const manifestsOf = (name) =>
  readFileSync(argsOf(name)[0], 'utf8').replace('lab/node:24', process.env.NO502_IMAGE_NODE ?? 'node:24-slim');
let count = 0;

/** A namespace in which no502 has the role `watch` alone, and the user's commands are the administrator's. */
async function shop() {
  const namespace = `shop-${++count}`;
  const inIt = (args, input?) => kubectl(cluster, ['--namespace', namespace, ...args], input);
  await inIt(['create', 'namespace', namespace]);
  const [options, admin] = [await under('watch', namespace), await kubeconfig(cluster, await apiPort(cluster))];
  const watch = (...args) =>
    start(
      [
        'watch',
        'service/web',
        '-n',
        namespace,
        '--context',
        'test',
        '--path',
        '/task',
        '--lag',
        '3s',
        '--out',
        scratch(),
        ...args,
      ],
      options,
    );
  const k = `kubectl --kubeconfig ${admin} --context test -n ${namespace}`;
  const helm = ['helm', '--kubeconfig', admin, '--kube-context', 'test', '-n', namespace];
  const leftovers = () => inIt(['get', 'pods,configmaps', '--selector=no502.dev/run', '--output=name']);
  return { namespace, inIt, watch, k, helm, leftovers, options };
}

async function installed(name) {
  const [place, chart] = [await shop(), scratch()];
  writeFileSync(join(chart, 'Chart.yaml'), 'apiVersion: v2\nname: shop\nversion: 1.0.0\n');
  mkdirSync(join(chart, 'templates'));
  writeFileSync(
    join(chart, 'templates/all.yaml'),
    manifestsOf(name).replace('        image:', '        args: [v{{ .Release.Revision }}]\n        image:'),
  );
  const upgrade = [...place.helm, 'upgrade', '--install', 'shop', chart, '--wait', '--set', 'password=ZQset40'];
  await execa(upgrade[0], upgrade.slice(1));
  return { ...place, upgrade };
}

test.concurrent('a sound helm upgrade passes, with its output passed on and nothing left', async () => {
  const { watch, upgrade, leftovers } = await installed('sound-node');
  const { exitCode, stderr, scenario } = await watch('--', ...upgrade).done;
  expect([exitCode, scenario.pods.length, scenario.coverage.drain, scenario.coverage.rate], stderr).toEqual([
    0,
    2,
    'proven',
    30,
  ]);
  expect(stderr).toMatch(/Request +GET \/task[^]*has been upgraded/);
  expect(await leftovers()).toBe('');
});

test.concurrent('an upgrade of pods with no hook fails', async () => {
  const { watch, upgrade } = await installed('no-prestop');
  const run = await watch('--', ...upgrade).done;
  expect([run.exitCode, causesOf(run)[0]], run.stderr).toEqual([1, 'routing-lag']);
});

test.concurrent.for([
  ['right', ['start', 'ready', 'switch', 'stop'], 0],
  ['wrong', ['switch', 'start', 'ready', 'stop'], 1, 'release-gap'],
  ['worst', ['stop', 'start', 'ready', 'switch'], 1, 'no-capacity'],
])('a blue-green switch in the %s order', async ([, order, expected, cause]) => {
  const { inIt, watch, k } = await shop();
  const [
    {
      spec: { template },
    },
    service,
    code,
  ] = loadAll(manifestsOf('sound-node'));
  const replicaSet = (colour, replicas) => ({
    apiVersion: 'apps/v1',
    kind: 'ReplicaSet',
    metadata: { name: colour },
    spec: {
      replicas,
      selector: { matchLabels: { colour } },
      template: { ...template, metadata: { labels: { colour } } },
    },
  });
  const items = [
    code,
    { ...service, spec: { ...service.spec, selector: { colour: 'blue' } } },
    replicaSet('blue', 2),
    replicaSet('green', 0),
  ];
  await inIt(['apply', '--filename=-'], JSON.stringify({ apiVersion: 'v1', kind: 'List', items }));
  await inIt(['wait', 'rs/blue', '--for=jsonpath={.status.readyReplicas}=2', '--timeout=90s']);
  const steps = {
    start: 'scale rs/green --replicas=2',
    ready: "wait rs/green '--for=jsonpath={.status.readyReplicas}=2' --timeout=90s",
    switch: 'set selector service/web colour=green',
    stop: 'scale rs/blue --replicas=0',
  };
  const run = await watch('--', 'sh', '-ec', order.map((step) => `${k} ${steps[step]}`).join('\n')).done;
  expect([run.exitCode, causesOf(run)[0]], run.stderr).toEqual([expected, cause]);
});

test.concurrent.for([
  [['--', 'false'], 'exited with 1'],
  [['--for', '1s'], 'No pod was stopped'],
])('%j is inconclusive', async ([args, why]) => {
  const { exitCode, stderr, scenario } = await (await installed('sound-node')).watch(...args).done;
  expect([exitCode, scenario.causes[0].evidence], stderr).toEqual([3, expect.stringContaining(why)]);
});

test.concurrent('with the URL alone no pod is dialled, and the pass says what that left untested', async () => {
  const { watch, upgrade } = await installed('sound-node');
  const out = scratch();
  const { exitCode, stderr, scenario } = await watch(
    '--routes',
    'url',
    '--url',
    'http://web',
    '--out',
    out,
    '--',
    ...upgrade,
  ).done;
  expect([exitCode, scenario.coverage.untested.map(({ id }) => id)], stderr).toEqual([0, ['drain', 'routing', 'work']]);
  expect(readFileSync(join(out, 'timeline.jsonl'), 'utf8')).not.toMatch(
    /"kind":"(observation|held|aimed)"|"route":"(?!url)|ZQset40/,
  );
});

test.concurrent('an interrupt reaches the command, and leaves nothing', async () => {
  const { watch, leftovers, namespace, options } = await installed('sound-node');
  const file = join(scratch(), 'state');
  const run = watch(
    '--',
    'node',
    '-e',
    `process.on('SIGINT', () => { fs.writeFileSync('${file}', 'interrupted'); process.exit(1) }); fs.writeFileSync('${file}', ''); setTimeout(() => {}, 90000)`,
  );
  await vi.waitFor(() => readFileSync(file), 90_000);
  run.kill('SIGINT');
  expect([(await run.done).exitCode, readFileSync(file, 'utf8'), await leftovers()]).toEqual([130, 'interrupted', '']);

  const pod = (await getJson(cluster, ['--namespace', namespace, 'pods'])).items[0].metadata.name;
  const mayDo = async (...what) =>
    (
      await execa('kubectl', ['--context', 'test', '-n', namespace, 'auth', 'can-i', ...what], {
        ...options,
        reject: false,
      })
    ).stdout;
  expect([
    await mayDo('delete', `pods/${pod}`),
    await mayDo('patch', 'deployments'),
    await mayDo('delete', 'configmaps/web'),
  ]).toEqual(['no', 'no', 'no']);
});
