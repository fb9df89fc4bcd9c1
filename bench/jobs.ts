import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { median, sum } from '../harness/src/support/numbers.ts';
import type { Row } from './row.ts';
import { runCli, scenario, scratch, timeRun, times } from './runs.ts';

const idleSeconds = (): number => sum(cpus().map((core) => core.times.idle)) / 1000;

/** A run's time, the share of the whole machine that was busy meanwhile, and how many scenarios that starved. */
async function timeBusy(args: string[]): Promise<{ seconds: number; busy: number; inconclusive: number }> {
  const before = idleSeconds();
  const { scenarios, seconds } = await runCli(args, { reject: false });
  const verdicts = scenarios.map(({ verdict }) => verdict);
  if (verdicts.includes('fail')) throw new Error(`A sound workload failed in no502 ${args.join(' ')}.`);
  return {
    seconds,
    busy: 1 - (idleSeconds() - before) / (seconds * cpus().length),
    inconclusive: verdicts.filter((verdict) => verdict === 'inconclusive').length,
  };
}

export async function benchJobs(): Promise<Row[]> {
  const file = join(scratch, 'eight.yaml');
  const eight = Array.from({ length: 8 }, (_, index) => JSON.stringify({ ...scenario, name: `web-${index}` }));
  writeFileSync(file, eight.join('\n---\n'));
  const fours = await times(3, () => timeBusy(['run', file, '--jobs', '4']));
  const four = median(fours.map(({ seconds }) => seconds));
  const busy = Math.round(median(fours.map((each) => each.busy)) * 100);
  const inconclusive = sum(fours.map((each) => each.inconclusive));
  const { seconds: one } = await timeRun(['run', file]);
  return [
    {
      what: 'Eight scenarios with --jobs 4, against one at a time',
      measured: `${(one / four).toFixed(2)} times as fast (${four.toFixed(1)} s with ${busy}% of the machine busy, ${one.toFixed(1)} s); ${inconclusive} of 24 inconclusive`,
      target: 'at least 3 times, and none inconclusive',
      holds: one / four >= 3 && inconclusive === 0,
    },
  ];
}
