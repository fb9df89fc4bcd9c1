import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { median } from '../harness/src/support/numbers.ts';
import { atMost, type Row } from './row.ts';
import { manifests, scratch, sound, timeCli, times } from './runs.ts';

/** The commands that need no cluster, each as a whole process. */
export async function benchCommands(): Promise<Row[]> {
  const bundle = join(scratch, 'two-megabytes.yaml');
  writeFileSync(
    bundle,
    Array.from({ length: Math.ceil(2 ** 21 / manifests.length) }, (_, index) =>
      manifests.replaceAll('web', `web-${index}`),
    ).join('---\n'),
  );
  const stored = join(scratch, 'timeline.jsonl');
  writeFileSync(stored, gunzipSync(readFileSync('harness/src/result/testing/recorded/no-prestop.jsonl.gz')));
  const time = async (...args: string[]): Promise<number> => median(await times(7, () => timeCli(args)));
  return [
    atMost('--help', await time('--help'), 0.3),
    atMost('lint of one file', await time('lint', sound[0]!), 0.3),
    atMost('lint of 2 MB', await time('lint', bundle), 2),
    atMost('verify --dry-run of 2 MB', await time('verify', bundle, '--workload', 'web-0', '--dry-run'), 2),
    atMost('report of a 20-second run', await time('report', stored), 1),
    atMost('run --list', await time('run', '--list'), 1),
    atMost('doctor', await time('doctor'), 1),
  ];
}
