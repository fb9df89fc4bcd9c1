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

type Miss = 'false passes' | 'false failures' | 'wrong causes' | 'inconclusive';

function missOf(expected: (typeof cases)[number], found: Result['scenarios'][number] | undefined): Miss | undefined {
  if (found && !departure(expected, found)) return undefined;
  if (!found || found.verdict === 'inconclusive') return 'inconclusive';
  if (expected.verdict.split('|').includes(found.verdict)) return 'wrong causes';
  return found.verdict === 'pass' ? 'false passes' : 'false failures';
}

async function trial(what: string, runs: typeof cases, mayBeInconclusive: boolean): Promise<Row> {
  const misses = await inParallel(runs, 3, async (each, index) => {
    const out = join('.no502/flakes', `${what.replaceAll(/\W+/g, '-')}-${index}-${each.name}`);
    const { stdout } = await execa('node', [bin, 'verify', ...each.args, '--json', '--out', out], { reject: false });
    const found = (JSON.parse(stdout) as Partial<Result>).scenarios?.[0];
    const miss = missOf(each, found);
    if (miss) console.error(`${out}: ${miss}: ${found?.causes[0]?.id} ${found?.causes[0]?.evidence}`);
    return miss;
  });
  const kinds: Miss[] = ['false passes', 'false failures', 'wrong causes', 'inconclusive'];
  return {
    what: `${runs.length} runs ${what}, three at a time`,
    measured: kinds.map((kind) => `${misses.filter((miss) => miss === kind).length} ${kind}`).join(', '),
    target: mayBeInconclusive ? 'none but inconclusive' : 'none',
    holds: misses.every((miss) => !miss || (mayBeInconclusive && miss === 'inconclusive')),
  };
}

/** Every case once and the sound ones twice, and then seven in ten of them while a thread spins on each core. */
export async function benchFlakes(): Promise<Row[]> {
  const calm = await trial(
    'on a calm machine',
    [...known, ...known.filter(({ verdict }) => verdict === 'pass')],
    false,
  );
  const spinners = Array.from({ length: availableParallelism() }, () => new Worker('for (;;);', { eval: true }));
  const busy = await trial(
    'with every core busy',
    known.filter((_, index) => index % 10 < 7),
    true,
  );
  await Promise.all(spinners.map((spinner) => spinner.terminate()));
  return [calm, busy];
}
