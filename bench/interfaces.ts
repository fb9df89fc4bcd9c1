import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import type { Result } from 'no502';
import { median } from '../harness/src/support/numbers.ts';
import { atMost, type Row } from './row.ts';
import { bin, manifests, scenario, scratch, sound, timeRun, times } from './runs.ts';

const out = join(scratch, 'interface');

function write(name: string, text: string): string {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

/** The time of a Node program that stores a run in `out`, less the run's faults. */
async function overheadOf(...args: string[]): Promise<number> {
  const { durationMs } = await execa('node', args);
  const { scenarios } = JSON.parse(readFileSync(join(out, 'result.json'), 'utf8')) as Result;
  return durationMs / 1000 - scenarios[0]!.seconds.faults;
}

const entry = (name: string): string => JSON.stringify(import.meta.resolve(name));
const [given, options] = [scenario, { out }].map((value) => JSON.stringify(value));

const throughApi = (): Promise<number> =>
  overheadOf(
    write('api.mjs', `import { runScenarios } from ${entry('no502')}; await runScenarios([${given}], ${options});`),
  );

function throughVitest(): Promise<number> {
  write('web.test.js', `import { scenarioTest } from ${entry('no502/vitest')}; scenarioTest(${given}, ${options});`);
  // As it is under node_modules, the build is left to Node.
  const test = `{ dir: ${JSON.stringify(scratch)}, server: { deps: { external: [/\\/dist\\//] } } }`;
  const config = write('vitest.config.mjs', `export default { test: ${test} };`);
  return overheadOf('node_modules/vitest/vitest.mjs', 'run', '--config', config, '--root', '.');
}

async function preflight(): Promise<number> {
  const drains = `
    const server = http.createServer((_, reply) => setTimeout(() => reply.end(), 100)).listen(8080);
    process.on('SIGTERM', () => server.close().on('request', (_, reply) => reply.setHeader('connection', 'close')));`;
  return (await timeRun(['preflight', 'lab/node:24', '--port', '8080', '--', 'node', '-e', drains])).overhead;
}

/** The time of `tune`, less the faults of its two runs. */
async function tune(): Promise<number> {
  const args = ['tune', 'scenarios/cases/no-prestop.yaml', ...sound.slice(1), '--json', '--out', out];
  const { stdout, durationMs } = await execa('node', [bin, ...args]);
  const { before, after } = JSON.parse(stdout) as Record<'before' | 'after', Result>;
  return durationMs / 1000 - before.scenarios[0]!.seconds.faults - after.scenarios[0]!.seconds.faults;
}

const configMap = (index: number): string =>
  JSON.stringify({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `c${index}` },
    data: { a: 'x'.repeat(1000) },
  });

/** The other ways in, and large inputs. */
export async function benchInterfaces(): Promise<Row[]> {
  const rows = [
    atMost("preflight less the drain, with the container's start", median(await times(3, preflight)), 3),
    atMost('A run through the API, less its faults', median(await times(3, throughApi)), 5),
    atMost('The same through vitest', median(await times(3, throughVitest)), 6),
    atMost('tune, less the faults of its two runs', await tune(), 12),
  ];
  const bundle = [manifests, ...Array.from({ length: 497 }, (_, index) => configMap(index))].join('\n---\n');
  const many = await timeRun(['verify', write('bundle.yaml', bundle), ...sound.slice(1)]);
  const wide = await timeRun(['verify', 'scenarios/cases/sound-nginx.yaml', '--lag', '2s', '--replicas', '50']);
  return [
    ...rows,
    atMost('verify of 500 manifests, less its faults', many.overhead, 10),
    atMost(`verify of 50 replicas, less its ${wide.faults.toFixed(0)} s of faults`, wide.overhead, 30),
  ];
}
