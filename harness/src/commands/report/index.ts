import { existsSync, globSync, statSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { basename, dirname, join, parse } from 'node:path';
import { judge, judgeAll } from '../result/judge.ts';
import { compare, sampleOf, type Comparison, type Sample } from '../result/regression.ts';
import { resultOf, type ScenarioResult } from '../result/result.ts';
import { writeReports } from '../report/files.ts';
import { InputError, messageOf, SetupError } from '../support/errors.ts';
import { readTimeline, timelinePattern } from '../timeline/store.ts';
import type { Timeline } from '../timeline/timeline.ts';
import type { Run } from '../run/suite.ts';

const timelinesIn = (folder: string, pattern = timelinePattern): string[] =>
  globSync(pattern, { cwd: folder })
    .toSorted()
    .map((file) => join(folder, file));

function isFolder(path: string): boolean {
  try {
    return statSync(path).isDirectory();
  } catch (cause) {
    throw new InputError(`${path} cannot be read: ${messageOf(cause)}. Name a run's folder or a timeline.`, { cause });
  }
}

/** Reports on one timeline do not replace those of a run that has others, or files that are no run's. */
function folderOf(run: string): string {
  // A certificate rests on the manifests too, so the files that were issued with it stay as they are.
  if (isFolder(run)) return existsSync(join(run, 'certificate.json')) ? join(run, 'redrawn') : run;
  const { dir, name } = parse(run);
  return basename(run) === 'timeline.jsonl' ? dirname(run) : join(dir, `${name}-report`);
}

async function judgeFile(file: string): Promise<{ timeline: Timeline; result: ScenarioResult }> {
  try {
    const timeline = await readTimeline(file);
    return { timeline, result: judge(timeline) };
  } catch (cause) {
    if (cause instanceof InputError) throw cause;
    throw new InputError(`${file} cannot be judged: ${messageOf(cause)}.`, { cause });
  }
}

/** One damaged run must not stop every later comparison with its folder, so it is a note unless it is all there is. */
async function readSamples(against: string): Promise<{ samples: Sample[]; notes: string[] }> {
  const files = isFolder(against) ? timelinesIn(against, `**/${timelinePattern}`) : [against];
  const samples: Sample[] = [];
  const errors: unknown[] = [];
  for (const file of files) {
    try {
      const { result, timeline } = await judgeFile(file);
      const sample = sampleOf(result, timeline);
      if (sample) samples.push(sample);
    } catch (error) {
      errors.push(error);
    }
  }
  if (errors.length > 0 && errors.length === files.length) throw errors[0];
  return { samples, notes: errors.map((error) => `Left out of the comparison: ${messageOf(error)}`) };
}

/** Judges a stored run again, compares it with those in `against`, and draws its reports. No timeline is changed. */
export async function reportStored(
  run: string,
  { out, against }: { out?: string; against?: string } = {},
): Promise<Run> {
  const files = isFolder(run) ? timelinesIn(run) : [run];
  if (files.length === 0) throw new InputError(`${run} holds no timeline.jsonl. Name the folder of one run.`);
  // The other runs come first, so that their timelines are let go before this run's are held.
  const others = against === undefined ? undefined : await readSamples(against);
  const timelines: Timeline[] = [];
  for (const file of files) timelines.push((await judgeFile(file)).timeline);
  const comparisons = judgeAll(timelines).map((result, index): Comparison => {
    result.notes.push(...(others?.notes ?? []));
    return others ? compare(result, sampleOf(result, timelines[index]!), others.samples) : { result };
  });

  const folder = out ?? folderOf(run);
  await mkdir(folder, { recursive: true }).catch((cause: unknown) => {
    throw new SetupError(`${folder} cannot be made: ${messageOf(cause)}. Name another with --out.`, { cause });
  });
  const result = resultOf(comparisons.map((comparison) => comparison.result));
  const trends = comparisons.map(({ trend }) => trend);
  return { result, folder, timelines, unwritten: await writeReports(folder, result, timelines, trends) };
}
