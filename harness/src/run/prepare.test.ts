import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { object, service, toYaml, workload } from '../manifests/testing/objects.ts';
import { parseScenario } from '../scenario/parse.ts';
import { calleeRounds } from './follow-up.ts';
import { prepareScenario } from './prepare.ts';
import { openClusters } from './suite.ts';

const prepareIn = (folder, { target, ...fields } = {}) =>
  prepareScenario(parseScenario({ target: { manifests: [folder], ...target }, ...fields }), openClusters({}));
const prepare = (objects, fields?) => prepareIn(folderWith({ 'app.yaml': toYaml(...objects) }), fields);
const names = ({ workloads }) => workloads.map(({ name }) => name);

const served = (name, calls = [], more = {}) => [
  workload({
    name,
    container: {
      image: `${name}:1`,
      env: calls.map((other) => ({ name: 'URL', value: `http://${String(other)}/v1` })),
    },
    ...more,
  }),
  service({ name, ...more }),
];
const ingress = (name) =>
  object('networking.k8s.io/v1', 'Ingress', name, { defaultBackend: { service: { name, port: { number: 80 } } } });
const redis = [
  workload({ name: 'cache' }),
  service({ name: 'cache', ports: [{ port: 6379 }, { name: 'metrics', port: 9121 }] }),
];
const shop = [
  ingress('front'),
  ...served('front', ['orders']),
  ...served('orders', ['prices']),
  ...served('prices'),
  workload({ name: 'worker' }),
  ...redis,
];

test('every workload is tested but the datastore, and each dependency is also rolled apart from its caller', async () => {
  const prepared = await prepare(shop);
  expect([names(prepared), prepared.leftOut, calleeRounds(prepared)]).toEqual([
    ['front', 'orders', 'prices', 'worker'],
    [{ name: 'cache', reason: expect.stringContaining('datastore') }],
    [['deployment/orders'], ['deployment/prices']],
  ]);
});

test('--workload narrows that, and --without does not even deploy one', async () => {
  expect(names(await prepare(shop, { target: { workload: ['prices', 'deploy/front'] } }))).toEqual(['prices', 'front']);
  const { manifests, images } = await prepare(shop, { target: { without: 'prices' } });
  expect([manifests.some(({ object: each }) => each.metadata.name === 'prices'), images.includes('prices:1')]).toEqual([
    false,
    false,
  ]);
});

test('each name that an error offers works when it is typed back', async () => {
  const twins = [...served('web', [], { metadata: { namespace: 'a' } }), workload(), workload({ kind: 'StatefulSet' })];
  const { message } = await prepare(twins, { target: { workload: 'web' } }).catch((error) => error);
  const offered = [...message.matchAll(/^ {2}(\S+)/gm)].map(([, name]) => name);
  expect(offered).toEqual(['a/deployment/web', 'deployment/web', 'statefulset/web']);
  for (const name of offered)
    expect((await prepare(twins, { target: { workload: name } })).workloads).toMatchObject([{ label: name }]);
});

test('a request goes to the front door or the workload that it names, and an image to the one that runs it', async () => {
  const traffic = [
    { path: '/buy', body: 'a' },
    { workload: 'prices', path: '/price' },
  ];
  const { workloads } = await prepare(shop, { traffic, toImage: 'orders:2' });
  expect(workloads.slice(0, 3).map(({ requests: [{ method, path }], takes }) => [method, path, ...takes])).toEqual([
    ['POST', '/buy'],
    ['GET', '/', 'orders:2'],
    ['GET', '/price'],
  ]);
});

test.for([
  [
    'a VirtualService',
    object('networking.istio.io/v1', 'VirtualService', 'v', {
      gateways: ['g'],
      http: [{ route: [{ destination: { host: 'b.shop.svc' } }] }],
    }),
  ],
  ['a Route', object('route.openshift.io/v1', 'Route', 'r', { to: { name: 'b' } })],
  ['a NodePort', service({ name: 'outside', app: 'b', type: 'NodePort' })],
])('%s is a front door', async ([, door]) => {
  const { workloads } = await prepare([...served('a'), ...served('b'), door], { traffic: [{ method: 'PUT' }] });
  expect(workloads.map(({ requests }) => requests[0].method)).toEqual(['GET', 'PUT']);
});

const overlay = (name) => `resources: [../base]\nnamespace: ${name}`;

test.for([
  [
    'overlays',
    {
      'base/kustomization.yaml': 'resources: [a.yaml]',
      'base/a.yaml': toYaml(...served('a')),
      'dev/kustomization.yaml': overlay('dev'),
      'prod/kustomization.yaml': overlay('prod'),
    },
    /dev: [^]*prod: /,
  ],
  [
    'applications',
    { 'blog/a.yaml': toYaml(ingress('a'), ...served('a')), 'shop/b.yaml': toYaml(ingress('b'), ...served('b')) },
    /blog: deployment\/a[^]*shop: deployment\/b/,
  ],
])('several %s in one folder are refused, and listed', async ([what, files, list]) => {
  const { message } = await prepareIn(folderWith(files)).catch((error) => error);
  expect([message, message]).toEqual([
    expect.stringContaining(`several ${what as string}`),
    expect.stringMatching(list),
  ]);
});

test('folders whose workloads call each other are one application', async () => {
  const files = {
    'a/a.yaml': toYaml(ingress('a'), ...served('a', ['b'])),
    'b/b.yaml': toYaml(ingress('b'), ...served('b')),
  };
  expect(names(await prepareIn(folderWith(files)))).toEqual(['a', 'b']);
});

const ofKind = (apiVersion, kind, spec = {}) => ({ ...workload({ spec: { replicas: 3, ...spec } }), apiVersion, kind });

test.for([
  [[ofKind('argoproj.io/v1alpha1', 'Rollout', { strategy: { canary: {} } })]],
  [[ofKind('apps.openshift.io/v1', 'DeploymentConfig', { selector: { app: 'web' } })]],
  [[ofKind('apps/v1', 'ReplicaSet')]],
  [[ofKind('v1', 'ReplicationController', { selector: { app: 'web' } })]],
  [
    [
      object('argoproj.io/v1alpha1', 'Rollout', 'web', { replicas: 3, workloadRef: { name: 'web' } }),
      workload({ spec: { replicas: 0 } }),
    ],
  ],
])('another kind %# is tested as a Deployment, and its Redis is not', async ([objects]) => {
  const { workloads } = await prepare([...objects, service(), ...redis]);
  expect(workloads).toMatchObject([
    { name: 'web', target: { replicas: 3, workload: { standsFor: objects[0].kind, object: { kind: 'Deployment' } } } },
  ]);
});

test('what cannot be run is named, and its Redis is not tested in its place', async () => {
  await expect(prepare([ofKind('apps.kruise.io/v1alpha1', 'CloneSet'), service(), ...redis])).rejects.toThrow(
    /CloneSet web .*no502 watch[^]*cache/,
  );
});

test('--from git: reads the commit, and leaves the checkout alone', async () => {
  const settings = (url) => ({ ...object('v1', 'ConfigMap', 'b'), data: { url } });
  const reading = workload({ name: 'b', container: { envFrom: [{ configMapRef: { name: 'b' } }] } });
  const folder = folderWith({ 'k8s/app.yaml': toYaml(...served('a'), reading, settings('old'), ...served('same')) });
  const git = async (script) => (await execa('sh', ['-c', script], { cwd: folder })).stdout;
  await git('git init -q && git add . && git -c user.name=test -c user.email=test commit -qm old && git tag v1');
  const file = join(folder, 'k8s/app.yaml');
  writeFileSync(
    file,
    `${readFileSync(file, 'utf8').replace('a:1', 'a:2').replace('url: old', 'url: new')}---\n${toYaml(...served('added'))}`,
  );

  const { workloads, release, scenario } = await prepareIn(join(folder, 'k8s'), { target: { from: 'git:v1' } });
  expect(workloads.map(({ name, changes, initial }) => [name, changes, initial?.workload.file])).toEqual([
    ['a', 'template', 'v1:k8s/app.yaml'],
    ['b', 'settings', 'v1:k8s/app.yaml'],
    ['same', undefined, 'v1:k8s/app.yaml'],
    ['added', 'template', undefined],
  ]);
  expect([release.from, scenario.faults.map(({ name }) => name), await git('git status --short')]).toEqual([
    'git:v1',
    ['upgrade', 'deletion'],
    ' M k8s/app.yaml',
  ]);
  await expect(prepareIn(join(folder, 'k8s'), { target: { from: 'git:--help' } })).rejects.toThrow('no such commit');
});

test.for([
  [{ routes: ['url'] }, 'needs --url'],
  [{ faults: ['upgrade'] }, 'need the old version'],
  [{ faults: [{ rollout: { workload: 'cache' } }] }, 'which this run does not test'],
  [{ traffic: [{ workload: 'frnt' }] }, 'none of the workloads'],
  [{ login: { path: '/login' } }, 'no request uses it'],
  [{ traffic: [{ headers: { cookie: '{{cookies}}' } }] }, 'has no login'],
  [{ lag: '99999999h' }, 'at most an hour'],
])('%j is refused', async ([fields, message]) => {
  await expect(Promise.try(prepare, shop, fields)).rejects.toThrow(message);
});
