import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { argsOf } from '../testing/cases.ts';
import { bin, causesOf, no502, scratch, start } from '../testing/cli.ts';
import { apiPort, containerNames, getJson, kubeconfig, kubectl, onTask, relay, warmName } from '../testing/cluster.ts';

// The harness itself is broken in mid-run. Its verdict must be right or inconclusive, and say why.

const sound = [
  'verify',
  ...argsOf('sound-node'),
  '--image',
  `lab/node:24=${process.env.NO502_IMAGE_NODE ?? 'node:24-slim'}`,
];
const findPod = async (selector) =>
  (await getJson(warmName(), ['pods', '--all-namespaces', `--selector=${selector}`])).items[0];
const agentPod = () => findPod('app.kubernetes.io/name=no502-agent');
const evidenceOf = ({ scenario }) => scenario.causes.map(({ evidence }) => evidence).join(' ');

async function restartApiServer() {
  await onTask(warmName(), await findPod('component=kube-apiserver'), 'kube-apiserver', ['kill', '--signal=SIGKILL']);
  await vi.waitFor(() => kubectl(warmName(), ['get', '--raw=/readyz']), { timeout: 90_000, interval: 500 });
}

async function startThroughRelay(args, link) {
  const run = start([...args, '--context', 'test'], { env: { KUBECONFIG: await kubeconfig(warmName(), link.port) } });
  await run.reached('deletion');
  return run;
}

const leftovers = [
  'get',
  'namespaces,configmaps,pods',
  '--all-namespaces',
  '--selector=no502.dev/run',
  '--output=name',
];
const expectNothingLeft = () =>
  vi.waitFor(async () => expect(await kubectl(warmName(), leftovers)).toBe(''), { timeout: 90_000, interval: 500 });
afterEach(expectNothingLeft);

test.for([
  ['a sound workload still passes', sound, 0],
  ['a defective one still fails', sound.with(1, argsOf('no-prestop')[0]), 1],
])('when the connection to the API server drops for a second, %s', async ([, args, code]) => {
  using link = await relay(await apiPort(warmName()));
  const run = await startThroughRelay(args, link);
  link.cut();
  await sleep(1000);
  link.mend();
  const { exitCode, stderr } = await run.done;
  expect(exitCode, stderr).toBe(code);
});

test('when it drops for longer than the hook, the late gateway does not fail the workload', async () => {
  using link = await relay(await apiPort(warmName()));
  const run = await startThroughRelay(sound, link);
  link.cut();
  const pod = await findPod('app=web');
  await kubectl(warmName(), ['delete', 'pod', '--namespace', pod.metadata.namespace, pod.metadata.name]);
  link.mend();
  const ended = await run.done;
  expect(ended.exitCode, ended.stderr).toBe(3);
  expect(evidenceOf(ended)).toContain('running late');
});

test('when the API server restarts', async () => {
  const run = start(sound);
  await run.reached('rollout');
  await restartApiServer();
  const ended = await run.done;
  expect(`${ended.exitCode} ${evidenceOf(ended)}`, ended.stderr).toMatch(
    /^0 $|^3 .*(watch of \w+ expired|running late)/,
  );
});

test('when a watch expires', async () => {
  using link = await relay(await apiPort(warmName()));
  const run = await startThroughRelay(sound, link);
  link.cut();
  // A server that has restarted remembers no change from before.
  await kubectl(warmName(), ['annotate', '--overwrite', 'namespace', 'default', `no502.dev/test=${Date.now()}`]);
  await restartApiServer();
  link.mend();
  const ended = await run.done;
  expect(ended.exitCode, ended.stderr).toBe(3);
  expect(evidenceOf(ended)).toMatch(/watch of \w+ expired/);
});

test('when the agent’s pod is deleted', async () => {
  const run = start(sound);
  await run.reached('rollout');
  const { namespace, name } = (await agentPod()).metadata;
  await kubectl(warmName(), ['delete', 'pod', '--namespace', namespace, name, '--wait=false']);
  const ended = await run.done;
  expect(ended.exitCode, ended.stderr).toBe(3);
  expect(evidenceOf(ended)).toMatch(/agent's pod .* was deleted/);
});

test('a run in a namespace that was there before takes its agent away with it', async () => {
  const { exitCode, stderr } = await no502(['verify', ...argsOf('sound-health-only')]);
  expect(exitCode, stderr).toBe(0);
  await expectNothingLeft();
});

test('when the agent is frozen for 2 s', async () => {
  const run = start(sound);
  await run.reached('rollout');
  const agent = await agentPod();
  await onTask(warmName(), agent, 'agent', ['pause']);
  await sleep(2000);
  await onTask(warmName(), agent, 'agent', ['resume']);
  const ended = await run.done;
  expect(ended.exitCode, ended.stderr).toBe(3);
  expect(evidenceOf(ended)).toContain('The agent stalled');
});

test('when the disk fills', async () => {
  const [small, copy] = [scratch(), scratch()];
  const script = 'mount -t tmpfs -o size=24k tmpfs "$0"; to=$1; shift; "$@"; code=$?; cp "$0"/* "$to"; exit $code';
  const command = ['node', bin, ...sound, '--out', small];
  const { exitCode, all } = await execa(
    'unshare',
    ['--map-root-user', '--mount', 'sh', '-c', script, small, copy, ...command],
    { reject: false, all: true },
  );
  expect(exitCode, all).toBe(4);
  expect(all).toMatch(/inconclusive[^]*ENOSPC/);
  expect((await no502(['report', copy])).exitCode).toBe(3);
});

test.for([
  ['SIGINT', 'deploying', 130],
  ['SIGINT', 'taking a baseline', 130],
  ['SIGTERM', 'deletion', 143],
  ['SIGKILL', 'deletion', undefined],
])('after %s while %s, the run opens and nothing is left', async ([signal, step, code]) => {
  const out = scratch();
  const run = start([...sound, '--out', out]);
  await run.reached(step);
  run.kill(signal);
  expect((await run.done).exitCode).toBe(code);
  expect((await no502(['cleanup'])).json.removed).toHaveLength(signal === 'SIGKILL' ? 1 : 0);
  const report = await no502(['report', out]);
  expect([report.exitCode, ...causesOf(report)]).toEqual([3, 'missing-evidence']);
});

describe('with a cluster of its own', () => {
  const cold = { env: { NO502_CLUSTER: 'absent' } };
  const own = async () =>
    (await containerNames())
      .split('\n')
      .filter((name) => name.startsWith('no502-run-') && !name.startsWith(warmName()));

  test.for([
    ['SIGINT', 'starting a kind cluster', 0],
    ['SIGINT', 'starting a kind cluster', 5000],
    ['SIGINT', 'rollout', 0],
    ['SIGKILL', 'deploying', 0],
  ])('%s while %s, %i ms in, leaves no container', async ([signal, step, delayMs]) => {
    const run = start(sound, cold);
    await run.reached(step);
    await sleep(delayMs);
    run.kill(signal);
    expect((await run.done).exitCode).toBe(signal === 'SIGINT' ? 130 : undefined);
    if (signal === 'SIGKILL') await no502(['cleanup'], cold);
    expect(await own()).toEqual([]);
  });
});

test('two runs that need the same namespace take turns', async () => {
  const args = ['verify', ...argsOf('sound-haproxy-tls')];
  for (const { exitCode, stderr } of await Promise.all([no502(args), no502(args)])) expect(exitCode, stderr).toBe(0);
});
