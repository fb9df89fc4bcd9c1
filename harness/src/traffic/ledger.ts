import { setTimeout as sleep } from 'node:timers/promises';
import type { LedgerWrite, Write } from '../../wire/outcomes.ts';
import { keyPlaceholder } from '../../wire/plan.ts';
import type { LedgerReader } from '../scenario/schema.ts';
import { InputError, messageOf } from '../support/errors.ts';
import { inParallel } from '../support/parallel.ts';
import { plural } from '../support/text.ts';
import type { Entry } from '../timeline/entries.ts';
import type { Recording } from '../timeline/timeline.ts';

/** How many times the write with `key` took effect. */
export type Counter = (key: string) => ReturnType<LedgerReader>;

/** Reads a key at a path: 404, 204, `null` and `false` are none, a JSON array or a number is a count, and any other success is one. */
export const readerOfPath =
  (path: string): LedgerReader =>
  async (key, get) => {
    const { status, body } = await get(path.replaceAll(keyPlaceholder, key));
    if (status === 404 || status === 204) return 0;
    if (status >= 300) throw new Error(`the service answered ${status}`);
    if (/^\s*(null|false)\s*$/.test(body)) return 0;
    if (/^\s*\[/.test(body)) return (JSON.parse(body) as unknown[]).length;
    return /^\s*\d+\s*$/.test(body) ? Number(body) : 1;
  };

/** A reader that finds a key which was never written would find every lost one too. */
export async function demandNone(count: Counter, neverWritten: string): Promise<void> {
  const found = await Promise.try(count, neverWritten).catch(messageOf);
  if (found === 0) return;
  const what = typeof found === 'string' ? `failed (${found})` : `counted ${found}`;
  throw new InputError(
    `ledger.read: for a key that was never written, it ${what}, so it cannot tell a lost write. ` +
      'Name a path that answers 404 or [] for an unknown key, or give a function that counts the records in the reply.',
  );
}

/** Reads every write back, until all that were acknowledged show or none has shown for `withinMs`. */
export async function audit(
  writes: LedgerWrite[],
  count: Counter,
  withinMs: number,
  timeline: Recording,
  signal: AbortSignal,
  jobs?: Entry<'ledger'>['jobs'],
): Promise<void> {
  const counts = new Map<LedgerWrite, number | Error>();
  const counted = async (key: string): Promise<number> => {
    const found = await count(key);
    if (Number.isInteger(found) && found >= 0) return found;
    throw new Error(`the reader gave ${found}, which is no count`);
  };
  const read = (some: LedgerWrite[]) =>
    inParallel(some, 32, async (write) => {
      signal.throwIfAborted();
      counts.set(write, await counted(write.key).catch((error: unknown) => new Error(messageOf(error))));
    });
  const open = (): LedgerWrite[] =>
    writes.filter((write) => counts.get(write) instanceof Error || (write.acknowledged && counts.get(write) === 0));

  await read(writes);
  for (let [left, changedAt] = [open(), timeline.now()]; left.length > 0 && timeline.now() - changedAt < withinMs;) {
    await sleep(250, undefined, { signal });
    await read(left);
    if (open().length < left.length) changedAt = timeline.now();
    left = open();
    // A consumer that was behind may also have had repeats to come.
    if (left.length === 0) await read(writes);
  }

  const where = (holds: (found: unknown, write: LedgerWrite) => boolean): Write[] =>
    writes.filter((write) => holds(counts.get(write), write)).map(({ key, at, pod }) => ({ key, at, pod }));
  const unread = [...counts.values()].filter((found) => found instanceof Error);
  if (unread[0])
    timeline.record('gap', {
      reason: `${plural(unread.length, 'write')} could not be read back: ${unread[0].message}.`,
    });
  timeline.record('ledger', {
    acknowledged: writes.filter(({ acknowledged }) => acknowledged).length,
    lost: where((found, { acknowledged }) => acknowledged && found === 0),
    repeated: where((found) => Number(found) > 1),
    jobs,
  });
}
