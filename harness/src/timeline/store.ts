import { closeSync, createReadStream, openSync, writeFileSync } from 'node:fs';
import { LineSplitter } from '../../wire/lines.ts';
import { InputError, messageOf } from '../support/errors.ts';
import { format, type Entry, type EntryKinds, type Kind } from './entries.ts';
import { fromFormat1 } from './migrate.ts';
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

export async function readTimeline(path: string): Promise<Timeline> {
  const timeline = new Timeline();
  for await (const entries of entriesIn(path)) for (const entry of entries) timeline.add(entry);
  if (!timeline.last('run')) throw emptyTimeline(path);
  return timeline;
}

/** Reads no further into a timeline than its first entry, which says what run it is. */
export async function readRunEntry(path: string): Promise<Entry<'run'>> {
  for await (const [entry] of entriesIn(path)) if (entry?.kind === 'run') return entry;
  throw emptyTimeline(path);
}

const emptyTimeline = (path: string): InputError =>
  new InputError(`${path}:1: this is not a no502 timeline: it is empty.`);

/** A file's entries, in batches. A last line with no end is what a kill or a full disk leaves, and is dropped. */
async function* entriesIn(path: string): AsyncGenerator<Iterable<Entry>> {
  const [parse, decoder, splitter] = [entryParser(), new TextDecoder(), new LineSplitter()];
  let number = 0;
  function* parseAll(lines: string[]): Generator<Entry> {
    for (const line of lines) {
      number++;
      try {
        if (line.trim() !== '') yield parse(line);
      } catch (error) {
        throw new InputError(`${path}:${number}: ${messageOf(error)}`);
      }
    }
  }
  for await (const chunk of createReadStream(path))
    yield parseAll(splitter.push(decoder.decode(chunk as Buffer, { stream: true })));
  if (isWhole(splitter.rest)) yield parseAll([splitter.rest]);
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
  workload: { type: '', name: '', hasService: true },
  settings: { lagMs: 0, limits: {} },
  note: { text: '' },
  halt: { why: 'stuck', reason: '' },
  load: { rate: 0, ports: [] },
  fault: { name: '' },
  pod: { pod: '', name: '', ready: true },
  log: { container: '', line: '' },
  served: { route: 'new', status: 0, count: 0, maxMs: 0 },
  failed: { route: 'new', error: 'cut', ms: 0 },
  unsent: { count: 0 },
  latency: { counts: {} },
  ledger: { acknowledged: 0, lost: [], repeated: [] },
};

/** Gives the function that reads each line of one timeline, in its order, as an entry of the current format. */
function entryParser(): (line: string) => Entry {
  let upgrade: ((entry: Entry) => Entry) | undefined;
  let key: string | undefined;
  return (line) => {
    const stored = JSON.parse(line) as Entry | null;
    if (typeof stored?.kind !== 'string' || typeof stored.at !== 'number') {
      throw new Error('this is not a timeline entry: it needs "kind" and "at".');
    }
    if (stored.kind === 'run') upgrade = upgradeFrom(stored.format);
    if (!upgrade) throw new Error('a timeline starts with a "run" entry.');
    const entry = upgrade(stored);
    checkFields(entry);
    // Millions of entries then share one copy of the key.
    if (entry.workload !== undefined) entry.workload = key = entry.workload === key ? key : entry.workload;
    return entry;
  };
}

function upgradeFrom(stored: number): (entry: Entry) => Entry {
  if (stored === format) return (entry) => entry;
  if (stored === 1) return fromFormat1();
  throw new Error(`the run has format ${stored}, and this no502 reads formats 1 to ${format}. Upgrade no502.`);
}

function checkFields(entry: Entry): void {
  const fields = (required[entry.kind] ?? {}) as Record<string, unknown>;
  for (const field in fields) {
    if (typeof (entry[field as keyof Entry] ?? undefined) !== typeof fields[field])
      throw new Error(`this "${entry.kind}" entry needs "${field}", of type ${typeof fields[field]}.`);
  }
}
