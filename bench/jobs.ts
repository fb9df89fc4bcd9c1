import { writeFileSync } from 'node:fs';
import { cpus } from 'node:os';
import { join } from 'node:path';
import { median, sum } from '../harness/src/support/numbers.ts';
import type { Row } from './row.ts';
import { scenario, scratch, timeRun, times } from './runs.ts';

const idleSeconds = (): number => sum(cpus().map((core) => core.times.idle)) / 1000;

/** A run's time, and the share of the whole machine that was busy meanwhile. */
async function timeBusy(args: string[]): Promise<{ seconds: number; busy: number }> {
  const before = idleSeconds();
  const { seconds } = await timeRun(args);
  return { seconds, busy: 1 - (idleSeconds() - before) / (seconds * cpus().length) };
}

export async function benchJobs(): Promise<Row[]> {
  const file = join(scratch, 'eight.yaml');
  const eight = Array.from({ length: 8 }, (_, index) => JSON.stringify({ ...scenario, name: `web-${index}` }));
  writeFileSync(file, eight.join('\n---\n'));
  const fours = await times(3, () => timeBusy(['run', file, '--jobs', '4']));
  const four = median(fours.map(({ seconds }) => seconds));
  const busy = Math.round(median(fours.map((each) => each.busy)) * 100);
  const { seconds: one } = await timeRun(['run', file]);
  return [
    {
      what: 'Eight scenarios with --jobs 4, against one at a time',
      measured: `${(one / four).toFixed(2)} times as fast (${four.toFixed(1)} s with ${busy}% of the machine busy, ${one.toFixed(1)} s)`,
      target: 'at least 3 times',
      holds: one / four >= 3,
    },
  ];
}
