import { globSync, mkdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, SetupError } from '../support/errors.ts';
import { timelinePattern } from '../timeline/store.ts';

const slug = (name: string): string => name.replaceAll(/[^\w.-]+/g, '-').slice(0, 60);

/** Makes the folder of a run: `out`, cleared of an earlier run's timelines, or a new one under .no502/runs. */
export function makeRunFolder(out: string | undefined, name: string): string {
  try {
    if (out !== undefined) {
      mkdirSync(out, { recursive: true });
      for (const file of globSync([timelinePattern, 'result.json', 'certificate.{json,html}'], { cwd: out }))
        rmSync(join(out, file));
      return out;
    }
    const base = join('.no502/runs', `${new Date().toISOString().slice(0, 19).replaceAll(':', '')}-${slug(name)}`);
    // It gives nothing back if another run has just taken the name.
    for (let count = 1; ; count++) {
      const folder = count === 1 ? base : `${base}-${count}`;
      if (mkdirSync(folder, { recursive: true }) !== undefined) return folder;
    }
  } catch (cause) {
    throw new SetupError(`The run's folder cannot be made: ${messageOf(cause)}. Name another with --out.`, { cause });
  }
}

export const timelineFile = (folder: string, name: string, index: number, count: number): string =>
  join(folder, count === 1 ? 'timeline.jsonl' : `timeline-${String(index + 1).padStart(3, '0')}-${slug(name)}.jsonl`);
