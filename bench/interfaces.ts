import { readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { execa } from 'execa';
import type { Result, Scenario } from 'no502';
import type { Row } from './row.ts';
import { bin, eightServices, manifests, onNode, scenario as soundScenario, scratch, untilIdle, write } from './runs.ts';

const out = join(scratch, 'interface');
const kubeconfig = join(scratch, 'kubeconfig');
const entry = (name: string): string => JSON.stringify(import.meta.resolve(name));

/** The arguments of Node that run a scenario through the CLI, the API and vitest. */
function waysIn(scenario: Scenario, context?: string): string[][] {
  const [given, options] = [JSON.stringify(scenario), JSON.stringify({ out, context })];
  write('web.test.js', `import { scenarioTest } from ${entry('no502/vitest')}; scenarioTest(${given}, ${options});`);
  // As it is under node_modules, the build is left to Node.
  const test = `{ dir: ${JSON.stringify(scratch)}, server: { deps: { external: [/\\/dist\\//] } } }`;
  const config = write('vitest.config.mjs', `export default { test: ${test} };`);
  return [
    [bin, 'run', write('scenario.json', given), '--out', out, ...(context ? ['--context', context, '--yes'] : [])],
    [write('api.mjs', `import { runScenarios } from ${entry('no502')}; await runScenarios([${given}], ${options});`)],
    ['node_modules/vitest/vitest.mjs', 'run', '--config', config, '--root', '.'],
  ];
}

/** The time of each way in, less the run's faults. vitest gets a second more to start. */
async function compare(what: string, scenario: Scenario, most: number, context?: string): Promise<Row> {
  const overheads: number[] = [];
  for (const args of waysIn(scenario, context)) {
    await untilIdle();
    const { durationMs } = await execa('node', args, { env: context ? { KUBECONFIG: kubeconfig } : {} });
    const { verdict, scenarios } = JSON.parse(readFileSync(join(out, 'result.json'), 'utf8')) as Result;
    if (verdict !== 'pass') throw new Error(`${what}: the run of ${args[0]} is no pass.`);
    overheads.push(durationMs / 1000 - Math.max(...scenarios.map(({ seconds }) => seconds.faults)));
  }
  return {
    what: `${what}, less its faults, through the CLI, the API and vitest`,
    measured: overheads.map((seconds) => `${seconds.toFixed(1)} s`).join(', '),
    target: `at most ${most} s, ${most} s, ${most + 1} s`,
    holds: overheads.every((seconds, index) => seconds <= most + Number(index === 2)),
  };
}

/** Watches a restart of the sound workload, on the warm cluster as on an existing one. */
async function compareWatch(): Promise<Row> {
  const node = `${process.env.NO502_CLUSTER}-control-plane`;
  const { stdout: address } = await execa('docker', ['port', node, '6443']);
  const config = await onNode(['cat', '/etc/kubernetes/admin.conf']);
  write('kubeconfig', config.replace(/server: .*/, `server: https://${address}`));
  const kubectl = ['kubectl', '--kubeconfig=/etc/kubernetes/admin.conf', '--namespace=watched'];
  await using undo = new AsyncDisposableStack();
  await onNode([...kubectl, 'create', 'namespace', 'watched']);
  undo.defer(async () => void (await onNode([...kubectl, 'delete', 'namespace', 'watched'])));
  await onNode([...kubectl, 'apply', '--filename=-'], manifests);
  await onNode([...kubectl, 'rollout', 'status', 'deployment/web']);
  const faults = [{ command: ['docker', 'exec', node, ...kubectl, 'rollout', 'restart', 'deployment/web'] }];
  const scenario = { ...onTask({ watch: ['service/web'], namespace: 'watched' }), faults };
  return await compare('A watched deploy', scenario, 5, await onNode([...kubectl, 'config', 'current-context']));
}

const onTask = (target: Scenario['target']): Scenario => ({ ...soundScenario, target });

/** Each kind of run, through each way in. */
export async function benchInterfaces(): Promise<Row[]> {
  const release = resolve('scenarios/releases/sound-port-moved');
  const worker: Scenario = {
    target: { manifests: [resolve('scenarios/workers/sound.yaml')], with: [resolve('scenarios/workers/queue.yaml')] },
    rate: 10,
    ledger: { service: 'queue', write: { method: 'POST', path: '/jobs?key={{key}}' }, read: '/done?key={{key}}' },
  };
  return [
    await compare('One workload', onTask({ manifests: [write('one.yaml', manifests)] }), 5),
    await compare('Eight services', onTask({ manifests: [write('eight.yaml', eightServices)] }), 15),
    await compare('A release', onTask({ manifests: [`${release}/new.yaml`], from: [`${release}/old.yaml`] }), 5),
    await compare('A worker with a ledger', worker, 10),
    await compareWatch(),
  ];
}
