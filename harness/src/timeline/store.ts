import { closeSync, createReadStream, openSync, writeFileSync } from 'node:fs';
import { InputError, messageOf } from '../support/errors.ts';
import { format, type Entry, type EntryKinds, type Kind } from './entries.ts';
import { Timeline, type Recording } from './timeline.ts';

export const timelinePattern = 'timeline{,-[0-9][0-9][0-9]*}.jsonl';

/** Writes each entry as it comes, so that a run that is killed keeps what it had. */
export function storeAsRecorded(recording: Recording, path: string): Disposable {
  const stack = new DisposableStack();
  const file = stack.adopt(openSync(path, 'w'), closeSync);
  const listener = stack.use(
    recording.listen((entry) => {
      try {
        writeFileSync(file, `${JSON.stringify(entry)}\n`);
      } catch (error) {
        listener[Symbol.dispose]();
        recording.record('halt', { why: 'environment', reason: `${path} cannot be written: ${messageOf(error)}.` });
      }
    }),
  );
  return stack;
}

/** Reads a stored timeline. A last line with no end is what a kill or a full disk leaves, and is dropped. */
export async function readTimeline(path: string): Promise<Timeline> {
  const timeline = new Timeline();
  let number = 0;
  let rest = '';
  const take = (line: string): void => {
    number++;
    if (line.trim() === '') return;
    try {
      timeline.add(parseEntry(line, timeline));
    } catch (error) {
      throw new InputError(`${path}:${number}: ${messageOf(error)}`);
    }
  };
  const decoder = new TextDecoder();
  for await (const chunk of createReadStream(path)) {
    const lines = (rest + decoder.decode(chunk as Buffer, { stream: true })).split('\n');
    rest = lines.pop()!;
    lines.forEach(take);
  }
  if (isWhole(rest)) take(rest);
  if (!timeline.last('run')) throw new InputError(`${path}:1: this is not a no502 timeline: it is empty.`);
  return timeline;
}

function isWhole(line: string): boolean {
  try {
    return JSON.parse(line) !== undefined;
  } catch {
    return false;
  }
}

/** The fields that a verdict rests on, each with a value of its type. */
const required: { [K in Kind]?: Partial<EntryKinds[K]> } = {
  run: { name: '', startedAt: '' },
  workload: { name: '', hasService: true },
  settings: { lagMs: 0, limits: {} },
  note: { text: '' },
  halt: { why: 'stuck', reason: '' },
  fault: { name: '' },
  pod: { pod: '', name: '', ready: true },
  log: { container: '', line: '' },
  served: { route: 'new', status: 0, count: 0, maxMs: 0 },
  failed: { route: 'new', error: 'cut', ms: 0 },
  unsent: { count: 0 },
  latency: { counts: {} },
  ledger: { acknowledged: 0, lost: [], repeated: [] },
};

function parseEntry(line: string, timeline: Timeline): Entry {
  const entry = JSON.parse(line) as Entry | null;
  if (typeof entry?.kind !== 'string' || typeof entry.at !== 'number') {
    throw new Error('this is not a timeline entry: it needs "kind" and "at".');
  }
  if (entry.kind === 'run' && entry.format !== format) {
    throw new Error(`the run has format ${entry.format}, and this no502 reads format ${format}. Upgrade no502.`);
  }
  if (entry.kind !== 'run' && timeline.all('run').length === 0)
    throw new Error('a timeline starts with a "run" entry.');
  const fields = (required[entry.kind] ?? {}) as Record<string, unknown>;
  for (const field in fields) {
    if (typeof (entry[field as keyof Entry] ?? undefined) !== typeof fields[field])
      throw new Error(`this "${entry.kind}" entry needs "${field}", of type ${typeof fields[field]}.`);
  }
  return entry;
}
