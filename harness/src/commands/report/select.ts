import { existsSync } from 'node:fs';
import { basename, dirname, join, parse } from 'node:path';
import { InputError, messageOf } from '../../support/errors.ts';
import { identify, isFolder, timelinesIn, timelinesUnder, type Stored } from './stored.ts';

export interface Selection {
  stored: Stored[];
  notes: string[];
  /** Where the reports go without --out. */
  folder: string;
  /** The certificate.json that rests on these timelines. */
  certificateFile?: string;
}

/** What `report` is to show of a timeline, of a run's folder, or of a folder of runs. */
export async function select(path: string): Promise<Selection> {
  if (!isFolder(path)) {
    // Reports on one timeline do not replace those of a run that has others, or files that are no run's.
    const folder = join(dirname(path), basename(path) === 'timeline.jsonl' ? '.' : `${parse(path).name}-report`);
    return { stored: await identifyAll([path]), notes: [], folder };
  }
  const files = timelinesIn(path);
  if (files.length === 0) return latestOfEach(path);
  const [stored, certificateFile] = [await identifyAll(files), join(path, 'certificate.json')];
  // A certificate rests on the manifests too, so the files that were issued with it stay as they are.
  return existsSync(certificateFile)
    ? { stored, notes: [], folder: join(path, 'redrawn'), certificateFile }
    : { stored, notes: [], folder: path };
}

async function identifyAll(files: string[]): Promise<Stored[]> {
  const { stored, errors } = await identify(files);
  if (errors.length > 0) throw errors[0];
  return stored;
}

async function latestOfEach(runs: string): Promise<Selection> {
  const { stored, errors } = await identify(timelinesUnder(runs));
  if (stored.length === 0)
    throw errors[0] ?? new InputError(`${runs} holds no timeline.jsonl. Name a run's folder, or a folder of runs.`);
  const oldestFirst = stored.toSorted((one, other) => one.run.startedAt.localeCompare(other.run.startedAt));
  const latest = new Map(oldestFirst.map((each) => [each.run.name, each]));
  return {
    stored: stored.filter((each) => latest.get(each.run.name) === each),
    notes: errors.map((error) => `Left out of the overview: ${messageOf(error)}`),
    folder: join(runs, 'overview'),
  };
}
