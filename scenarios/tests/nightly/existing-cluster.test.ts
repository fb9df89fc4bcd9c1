import { readFileSync } from 'node:fs';
import { beforeAll, expect, test, vi } from 'vitest';
import { argsOf } from '../testing/cases.ts';
import { no502, start } from '../testing/cli.ts';
import { getJson, kubectl } from '../testing/cluster.ts';
import { existingCluster } from '../testing/existing-cluster.ts';

const { cluster, under } = existingCluster('existing');
const live = ['deployment/web', '--namespace', 'shop', '--context', 'test', '--lag', '1s'];
const as = {};

const security = 'securityContext: { runAsNonRoot: true, runAsUser: 1000, seccompProfile: { type: RuntimeDefault } }';
const restricted = readFileSync(argsOf('sound-node')[0], 'utf8')
  .replace('      containers:\n', `      ${security}\n      containers:\n`)
  .replace(
    '        ports:\n',
    '        securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: [ALL] } }\n        ports:\n',
  )
  .replace('lab/node:24', process.env.NO502_IMAGE_NODE ?? 'node:24-slim');

const inShop = (args, input) => kubectl(cluster, ['--namespace', 'shop', ...args], input);
const rolledOut = () => inShop(['rollout', 'status', 'deployment/web', '--timeout=90s']);
const spec = async () => (await getJson(cluster, ['--namespace', 'shop', 'deployment/web'])).spec;
const expectNothingLeft = () =>
  vi.waitFor(
    async () => expect(await inShop(['get', 'pods,configmaps', '--selector=no502.dev/run', '--output=name'])).toBe(''),
    20_000,
  );

beforeAll(async () => {
  await kubectl(cluster, ['create', 'namespace', 'shop']);
  await kubectl(cluster, ['label', 'namespace', 'shop', 'pod-security.kubernetes.io/enforce=restricted']);
  await inShop(['apply', '--filename=-'], restricted);
  for (const role of ['live', 'manifests', undefined]) as[role ?? 'nobody'] = await under(role, 'shop');
  await rolledOut();
});

test('missing permissions are named before anything starts', async () => {
  const { exitCode, stderr } = await no502(['verify', ...live, '--yes'], as.nobody);
  expect(exitCode, stderr).toBe(4);
  expect(stderr).toMatch(/lacks permission.*create pods.*patch deployments/);
});

test('with no terminal and no --yes, it shows its plan and changes nothing', async () => {
  const before = await spec();
  const { exitCode, stderr } = await no502(['verify', ...live], as.live);
  expect(exitCode, stderr).toBe(2);
  expect(stderr).toMatch(/no502 will:[^]*rollout, deletion[^]*--yes/);
  expect(await spec()).toEqual(before);
});

test('a live workload is tested by two agents, through its URL too, and put back', async () => {
  const before = await spec();
  const { clusterIP } = (await getJson(cluster, ['--namespace', 'shop', 'service/web'])).spec;
  const flags = [
    '--yes',
    '--agents',
    '2',
    '--agent-label',
    'team=shop',
    '--rate',
    '200',
    '--url',
    `http://${clusterIP}`,
  ];
  const run = start(['verify', ...live, ...flags], as.live);
  await run.reached('rollout');
  const agents = await inShop(['get', 'pods', '--selector=team=shop', '--output=name']);
  const { exitCode, stderr, scenario } = await run.done;

  expect(exitCode, stderr).toBe(0);
  expect(agents.split('\n')).toHaveLength(2);
  expect(scenario.pods).toHaveLength(3);
  expect(scenario.requests.sent).toBeGreaterThan(scenario.seconds.faults * 180);
  expect(await spec()).toEqual(before);
  await expectNothingLeft();
});

test.for(['SIGINT', 'SIGKILL'])('it is put back after %s', async (signal) => {
  await rolledOut();
  const before = await spec();
  const run = start(['verify', ...live, '--yes'], as.live);
  await run.reached('rollout');
  await vi.waitFor(async () => expect(await spec()).not.toEqual(before), 10_000);
  run.kill(signal);
  await run.done;
  const cleanup = await no502(['cleanup', '--context', 'test', '--namespace', 'shop'], as.live);

  expect(cleanup.json.removed, cleanup.stderr).toHaveLength(signal === 'SIGKILL' ? 1 : 0);
  expect(await spec()).toEqual(before);
  await expectNothingLeft();
});

test('tune proves its patch on a live workload, and puts it back', async () => {
  const before = await spec();
  const { exitCode, stderr, json } = await no502(['tune', ...live, '--yes', '--lag', '8s'], as.live);
  expect([exitCode, json.before.verdict, json.after?.verdict], stderr).toEqual([0, 'fail', 'pass']);
  expect(await spec()).toEqual(before);
});

test('manifests run in a namespace of their own, without what could reach beyond it', async () => {
  const { exitCode, stderr } = await no502(['verify', '-', '--context', 'test', '--lag', '1s'], {
    ...as.manifests,
    stdin: 'pipe',
    input: `${restricted}\n---\n${readFileSync('k8s/rbac/manifests.yaml', 'utf8')}`,
  });
  expect(exitCode, stderr).toBe(0);
  expect(stderr).toMatch(/Skipped.*ClusterRole/s);
});

test.for([
  [
    'names the namespace shop',
    restricted.replace('metadata:\n  name: web', 'metadata:\n  namespace: shop\n  name: web'),
  ],
  ['is a LoadBalancer', restricted.replace('  ports:\n  - port', '  type: LoadBalancer\n  ports:\n  - port')],
])('manifests are refused if one %s', async ([why, input]) => {
  const { exitCode, stderr } = await no502(['verify', '-', '--context', 'test'], {
    ...as.manifests,
    stdin: 'pipe',
    input,
  });
  expect(exitCode, stderr).toBe(2);
  expect(stderr).toContain(why);
});

test('a label that would make the agent an endpoint is refused', async () => {
  const { exitCode, stderr } = await no502(['verify', ...live, '--yes', '--agent-label', 'app=web'], as.live);
  expect([exitCode, stderr]).toEqual([2, expect.stringContaining('as one of its own')]);
});
