import { globSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import type { Findings } from '../../diagnosis/cause.ts';
import { findingsOfAll } from '../../diagnosis/index.ts';
import { InputError, messageOf } from '../../support/errors.ts';
import type { Entry } from '../../timeline/entries.ts';
import { readRunEntry, readTimeline, timelinePattern } from '../../timeline/store.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { groupsOf, type Some } from '../../support/lists.ts';

/** A timeline of which only the first entry has been read. */
export interface Stored {
  file: string;
  run: Entry<'run'>;
}

export function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (cause) {
    throw new InputError(`${path} cannot be read: ${messageOf(cause)}. Name a run's folder or a timeline.`, { cause });
  }
}

const matches = (folder: string, pattern: string): string[] =>
  globSync(pattern, { cwd: folder })
    .toSorted()
    .map((file) => join(folder, file));

export const timelinesIn = (folder: string): string[] => matches(folder, timelinePattern);
export const timelinesUnder = (folder: string): string[] => matches(folder, `**/${timelinePattern}`);

/** Names the file in an error that does not. */
export async function blaming<T>(file: string, work: () => T | Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`${file} cannot be judged: ${messageOf(cause)}.`, { cause });
  }
}

/** The files that begin as a timeline does, and an error for each of the others. */
export async function identify(files: string[]): Promise<{ stored: Stored[]; errors: unknown[] }> {
  const [stored, errors]: [Stored[], unknown[]] = [[], []];
  for (const file of files) {
    try {
      stored.push({ file, run: await blaming(file, () => readRunEntry(file)) });
    } catch (error) {
      errors.push(error);
    }
  }
  return { stored, errors };
}

/** The timelines in groups that must be judged together: those of an application, and each other one by itself. */
export const byApplication = (stored: Stored[]): Some<Stored>[] => [
  ...groupsOf(stored, ({ file, run }) => (run.application ? join(dirname(file), run.application) : file)).values(),
];

/** Judges one such group, with those of its application's timelines that lie beside it and were not asked for. */
export async function judgeTogether(group: Some<Stored>): Promise<Findings[]> {
  const [first] = group;
  const { application } = first.run;
  const beside = application ? (await identify(timelinesIn(dirname(first.file)))).stored : [];
  const isAsked = (other: Stored): boolean => group.some(({ file }) => resolve(file) === resolve(other.file));
  const others = beside.filter((other) => other.run.application === application && !isAsked(other));
  const timelines: Timeline[] = [];
  for (const { file } of [...group, ...others]) timelines.push(await blaming(file, () => readTimeline(file)));
  return blaming(first.file, () => findingsOfAll(timelines).slice(0, group.length));
}
