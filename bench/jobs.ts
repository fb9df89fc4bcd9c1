import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Row } from './row.ts';
import { scenario, scratch, timeRun } from './runs.ts';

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
