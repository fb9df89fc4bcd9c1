import { readFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { median } from '../harness/src/support/numbers.ts';
import { atMost, type Row } from './row.ts';
import { manifests, sound, timeCli, times, write } from './runs.ts';

/** The commands that need no cluster, each as a whole process. */
export async function benchCommands(): Promise<Row[]> {
  const copy = (index: number): string => manifests.replaceAll('web', `web-${index}`);
  const copies = Array.from({ length: Math.ceil(2 ** 21 / manifests.length) }, (_, index) => copy(index));
  const bundle = write('two-megabytes.yaml', copies.join('---\n'));
  for (const [index, text] of copies.slice(0, 300).entries()) write(`repository/service-${index}/app.yaml`, text);
  const repository = dirname(write('repository/no502.yaml', 'target: { manifests: [.] }\npolicy: { sleep: 5s }\n'));
  const small = dirname(write('small/no502.yaml', 'target: { manifests: [app.yaml] }\npolicy: { sleep: 5s }\n'));
  write('small/app.yaml', manifests);
  const stored = write(
    'timeline.jsonl',
    gunzipSync(readFileSync('harness/src/result/testing/recorded/no-prestop.jsonl.gz')),
  );
  const timeIn = async (cwd: string, ...args: string[]): Promise<number> =>
    median(await times(7, () => timeCli(args, { cwd })));
  const time = (...args: string[]): Promise<number> => timeIn('.', ...args);
  return [
    atMost('--help', await time('--help'), 0.3),
    atMost('lint of one file', await time('lint', sound[0]!), 0.3),
    atMost('The same with a no502.yaml', await timeIn(small, 'lint'), 0.5),
    atMost('lint of a repository of 300 services', await timeIn(repository, 'lint'), 2),
    atMost('lint of 2 MB', await time('lint', bundle), 2),
    atMost('verify --dry-run of 2 MB', await time('verify', bundle, '--workload', 'web-0', '--dry-run'), 2),
    atMost('report of a 20-second run', await time('report', stored), 1),
    atMost('run --list', await time('run', '--list'), 1),
    atMost('doctor', await time('doctor'), 1),
  ];
}
