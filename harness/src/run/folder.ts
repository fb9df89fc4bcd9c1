import { closeSync, globSync, openSync, readSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, SetupError } from '../support/errors.ts';
import { makeFolder } from '../support/save.ts';
import { timelinePattern } from '../timeline/store.ts';

const slug = (name: string): string => name.replaceAll(/[^\w.-]+/g, '-').slice(0, 60);

const verdict = '(pass|fail|inconclusive)';
const page =
  /<meta http-equiv="Content-Security-Policy" content="default-src &#39;none&#39;; style-src &#39;unsafe-inline&#39;; script-src /;

/** The files that a run writes, and how each begins. A file of the user's may have such a name. */
const ownFiles: Record<string, RegExp> = {
  [timelinePattern]: /^\{"kind":"run","at":/,
  'result.json': new RegExp(`^\\{\\s*"format": \\d+,\\s*"verdict": "${verdict}"`),
  'certificate.json': new RegExp(`^\\{\\s*"verdict": "${verdict}",\\s*"(reasons|workloads)"`),
  'junit.xml': /<testsuites name="no502"/,
  'summary.md': /^(<!-- no502 -->|### [✓✗?] .*SIGKILL)/,
  'trend.json': /^\{"trendFormat":/,
  'metrics.prom': /^# HELP no502_/,
  '{report,certificate}.html': page,
};

function startOf(file: string): string {
  const [start, descriptor] = [Buffer.alloc(2048), openSync(file, 'r')];
  const length = readSync(descriptor, start);
  closeSync(descriptor);
  return start.toString('utf8', 0, length);
}

/** Removes what an earlier run wrote, in the folders of `tune`'s runs too, so that none of it is taken for this run's. */
export function clearRunFolder(out: string): void {
  for (const [pattern, start] of Object.entries(ownFiles)) {
    for (const name of globSync(`{,before/,after/}${pattern}`, { cwd: out })) {
      const file = join(out, name);
      if (statSync(file, { throwIfNoEntry: false })?.isFile() && start.test(startOf(file))) rmSync(file);
    }
  }
}

/** Makes the folder of a run: `out`, cleared of an earlier run's files, or a new one under .no502/runs. */
export function makeRunFolder(out: string | undefined, name: string): string {
  try {
    if (out !== undefined) {
      makeFolder(out);
      clearRunFolder(out);
      return out;
    }
    const base = join('.no502/runs', `${new Date().toISOString().slice(0, 19).replaceAll(':', '')}-${slug(name)}`);
    // Another run may have just taken the name.
    for (let count = 1; ; count++) {
      const folder = count === 1 ? base : `${base}-${count}`;
      if (makeFolder(folder)) return folder;
    }
  } catch (cause) {
    throw new SetupError(`The run's folder cannot be made: ${messageOf(cause)}. Name another with --out.`, { cause });
  }
}

export const timelineFile = (folder: string, name: string, index: number, count: number): string =>
  join(folder, count === 1 ? 'timeline.jsonl' : `timeline-${String(index + 1).padStart(3, '0')}-${slug(name)}.jsonl`);
