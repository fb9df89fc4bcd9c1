import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { median } from '../harness/src/support/numbers.ts';
import { atMost, onNode, scratch, sound, timeRun, times, type Row } from './row.ts';

const manifests = readFileSync(sound[0]!, 'utf8');

/** The same two faults by hand, with no load, timed on the node so that `docker exec` does not count. */
async function timeKubectl(): Promise<number> {
  const script = `
    set -e; k="kubectl --namespace by-hand"; pods() { $k get pods --output=name; }
    kubectl create namespace by-hand; $k apply --filename=-; $k rollout status deployment/web
    old=$(pods); start=$(date +%s.%N)
    $k rollout restart deployment/web; $k rollout status deployment/web; $k wait --for=delete $old
    $k delete $(pods | head -1); $k rollout status deployment/web
    end=$(date +%s.%N); kubectl delete namespace by-hand; echo $start $end`;
  const [start, end] = (await onNode(['sh', '-c', script], manifests)).split('\n').at(-1)!.split(' ').map(Number);
  return end! - start!;
}

export async function benchVerify(): Promise<Row[]> {
  await timeRun(['verify', ...sound]);
  const pairs = await times(3, async () => ({
    ours: await timeRun(['verify', ...sound]),
    byHand: await timeKubectl(),
  }));
  const [ours, byHand] = [
    median(pairs.map((pair) => pair.ours.scenario.seconds.faults)),
    median(pairs.map((pair) => pair.byHand)),
  ];
  return [
    atMost('verify on a warm cluster, less its faults', median(pairs.map((pair) => pair.ours.overhead)), 5),
    {
      what: 'The faults, against kubectl',
      measured: `${(ours / byHand).toFixed(2)} times (${ours.toFixed(1)} s, ${byHand.toFixed(1)} s)`,
      target: 'at most 1.1 times',
      holds: ours / byHand <= 1.1,
    },
  ];
}

export async function benchCold(): Promise<Row[]> {
  const runs = await times(3, () => timeRun(['verify', ...sound], { NO502_CLUSTER: 'absent' }));
  return [atMost('verify with no cluster yet, less its faults', median(runs.map(({ overhead }) => overhead)), 25)];
}

const scenario = { target: { manifests: [sound[0]] }, traffic: [{ path: '/task' }], lag: '3s' };

export async function benchJobs(): Promise<Row[]> {
  const file = join(scratch, 'eight.yaml');
  writeFileSync(
    file,
    Array.from({ length: 8 }, (_, index) => JSON.stringify({ ...scenario, name: `web-${index}` })).join('\n---\n'),
  );
  const [four, one] = [await timeRun(['run', file, '--jobs', '4']), await timeRun(['run', file])];
  const ratio = one.seconds / four.seconds;
  const measured = `${ratio.toFixed(2)} times as fast (${four.seconds.toFixed(0)} s, ${one.seconds.toFixed(0)} s)`;
  return [
    {
      what: 'Eight scenarios with --jobs 4, against one at a time',
      measured,
      target: 'at least 3 times',
      holds: ratio >= 3,
    },
  ];
}

/** The other ways in, and large inputs. */
export async function benchInterfaces(): Promise<Row[]> {
  const drains = `
    const server = http.createServer((_, reply) => setTimeout(() => reply.end(), 100)).listen(8080);
    process.on('SIGTERM', () => server.close().on('request', (_, reply) => reply.setHeader('connection', 'close')));`;
  const preflight = await timeRun(['preflight', 'lab/node:24', '--port', '8080', '--', 'node', '-e', drains]);

  const test = join(scratch, 'web.test.js');
  const entry = (name: string): string => JSON.stringify(import.meta.resolve(name));
  const out = join(scratch, 'vitest');
  writeFileSync(
    test,
    `import { scenarioTest } from ${entry('no502/vitest')}; scenarioTest(${JSON.stringify(scenario)}, { out: ${JSON.stringify(out)} });`,
  );
  writeFileSync(join(scratch, 'vitest.config.js'), `export default { test: { dir: ${JSON.stringify(scratch)} } };`);
  const vitest = await execa('node', [
    'node_modules/vitest/vitest.mjs',
    'run',
    '--config',
    join(scratch, 'vitest.config.js'),
    '--root',
    '.',
  ]);
  const stored = JSON.parse(readFileSync(join(out, 'result.json'), 'utf8')) as {
    scenarios: [{ seconds: { faults: number } }];
  };
  const api = await execa('node', [
    '--input-type=module',
    '--eval',
    `import { runScenarios } from 'no502';
     const { result } = await runScenarios([${JSON.stringify(scenario)}], { out: ${JSON.stringify(out)} });
     console.log(result.scenarios[0].seconds.faults);`,
  ]);

  const bundle = join(scratch, 'bundle.yaml');
  const configMap = (index: number): string =>
    JSON.stringify({
      apiVersion: 'v1',
      kind: 'ConfigMap',
      metadata: { name: `c${index}` },
      data: { a: 'x'.repeat(1000) },
    });
  writeFileSync(bundle, [manifests, ...Array.from({ length: 497 }, (_, index) => configMap(index))].join('\n---\n'));
  const many = await timeRun(['verify', bundle, ...sound.slice(1)]);
  const wide = await timeRun(['verify', 'scenarios/cases/sound-nginx.yaml', '--lag', '2s', '--replicas', '50']);
  return [
    atMost('The same through the API', api.durationMs / 1000 - Number(api.stdout), 5),
    atMost('The same through vitest', vitest.durationMs / 1000 - stored.scenarios[0].seconds.faults, 6),
    atMost('verify of 500 manifests, less its faults', many.overhead, 10),
    atMost(`verify of 50 replicas, less its ${wide.scenario.seconds.faults.toFixed(0)} s of faults`, wide.overhead, 30),
    atMost("preflight less the drain, with the container's start", preflight.overhead, 3),
  ];
}
