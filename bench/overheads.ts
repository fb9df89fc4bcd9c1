import { join } from 'node:path';
import { execa } from 'execa';
import type { Result } from 'no502';
import { median } from '../harness/src/support/numbers.ts';
import { atMost, type Row } from './row.ts';
import { bin, manifests, runCli, scratch, sound, timeRun, times, write } from './runs.ts';

async function preflight(): Promise<number> {
  const drains = `
    const server = http.createServer((_, reply) => setTimeout(() => reply.end(), 100)).listen(8080);
    process.on('SIGTERM', () => server.close().on('request', (_, reply) => reply.setHeader('connection', 'close')));`;
  return (await timeRun(['preflight', 'lab/node:24', '--port', '8080', '--', 'node', '-e', drains])).overhead;
}

/** The time of `tune`, less the faults of its two runs. */
async function tune(): Promise<number> {
  const args = ['tune', 'scenarios/cases/no-prestop.yaml', ...sound.slice(1), '--json', '--out', join(scratch, 'tune')];
  const { stdout, durationMs } = await execa('node', [bin, ...args]);
  const { before, after } = JSON.parse(stdout) as Record<'before' | 'after', Result>;
  return durationMs / 1000 - before.scenarios[0]!.seconds.faults - after.scenarios[0]!.seconds.faults;
}

/** So many pods may starve a small node. That is a miss, and the other rows still count. */
async function fiftyReplicas(): Promise<Row> {
  const args = ['verify', 'scenarios/cases/sound-nginx.yaml', '--lag', '2s', '--replicas', '50'];
  const { scenarios, seconds } = await runCli(args, { reject: false });
  const { verdict, seconds: phases } = scenarios[0]!;
  const row = atMost(
    `verify of 50 replicas, less its ${phases.faults.toFixed(0)} s of faults`,
    seconds - phases.faults,
    30,
  );
  return { ...row, measured: `${row.measured}, ${verdict}`, holds: row.holds && verdict === 'pass' };
}

const configMap = (index: number): string =>
  JSON.stringify({
    apiVersion: 'v1',
    kind: 'ConfigMap',
    metadata: { name: `c${index}` },
    data: { a: 'x'.repeat(1000) },
  });

/** The commands that only the CLI has, and large inputs. */
export async function benchOverheads(): Promise<Row[]> {
  const rows = [
    atMost("preflight less the drain, with the container's start", median(await times(3, preflight)), 3),
    atMost('tune, less the faults of its two runs', await tune(), 12),
  ];
  const bundle = [manifests, ...Array.from({ length: 497 }, (_, index) => configMap(index))].join('\n---\n');
  const many = await timeRun(['verify', write('bundle.yaml', bundle), ...sound.slice(1)]);
  return [...rows, atMost('verify of 500 manifests, less its faults', many.overhead, 10), await fiftyReplicas()];
}
