import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import { Worker } from 'node:worker_threads';
import { execa } from 'execa';
import type { Result } from 'no502';
import { inParallel } from '../harness/src/support/parallel.ts';
import { cases, departure } from '../scenarios/tests/testing/cases.ts';
import type { Row } from './row.ts';
import { bin } from './runs.ts';

/** It needs a second cluster, whose start would be a load of its own. */
const known = cases.filter(({ name }) => name !== 'sound-daemonset').filter(({ verdict }) => verdict !== 'refused');

async function trial(what: string, among: typeof cases, count: number, mayBeInconclusive = false): Promise<Row> {
  const runs = Array.from({ length: count }, (_, index) => among[index % among.length]!);
  const misses = await inParallel(runs, 4, async (each, index) => {
    const { name, args } = each;
    const out = join('.no502/flakes', `${what.replaceAll(/\W+/g, '-')}-${index}-${name}`);
    const { stdout } = await execa('node', [bin, 'verify', ...args, '--json', '--out', out], { reject: false });
    const found = (JSON.parse(stdout) as Partial<Result>).scenarios?.[0];
    if (found && !departure(each, found)) return undefined;
    console.error(`${out}: ${found?.verdict} ${found?.causes[0]?.id} ${found?.causes[0]?.evidence}`);
    return found?.verdict === 'inconclusive' ? 'inconclusive' : 'wrong';
  });
  const [wrong, inconclusive] = ['wrong', 'inconclusive'].map((kind) => misses.filter((miss) => miss === kind).length);
  return {
    what: `${count} runs of ${what}, four at a time`,
    measured: `${wrong} wrong, ${inconclusive} inconclusive`,
    target: mayBeInconclusive ? 'none wrong' : 'none of either',
    holds: wrong === 0 && (mayBeInconclusive || inconclusive === 0),
  };
}

export async function benchFlakes(): Promise<Row[]> {
  const sound = known.filter(({ verdict }) => verdict === 'pass');
  const defective = known.filter((each) => !sound.includes(each));
  const rows = [await trial('sound workloads', sound, 40)];
  const spinners = Array.from({ length: availableParallelism() }, () => new Worker('for (;;);', { eval: true }));
  rows.push(await trial('sound workloads with every core busy', sound, 20, true));
  await Promise.all(spinners.map((spinner) => spinner.terminate()));
  return [...rows, await trial('defective workloads', defective, defective.length)];
}
