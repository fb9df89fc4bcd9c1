import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { Result } from '../checks/result.ts';
import type { Timeline } from '../timeline/timeline.ts';

/** Writes a run's reports into its folder. */
export async function writeReports(folder: string, result: Result, _timelines: Timeline[]): Promise<void> {
  await writeFile(join(folder, 'result.json'), `${JSON.stringify(result, null, 2)}\n`);
}
