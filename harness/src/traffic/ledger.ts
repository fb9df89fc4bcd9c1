import { setTimeout as sleep } from 'node:timers/promises';
import type { LedgerWrite } from '../../agent/load.ts';
import { keyPlaceholder } from '../../wire/plan.ts';
import type { LedgerReader } from '../scenario/schema.ts';
import { messageOf } from '../support/errors.ts';
import { inParallel } from '../support/parallel.ts';
import { plural } from '../support/text.ts';
import type { Write } from '../timeline/entries.ts';
import type { Recording } from '../timeline/timeline.ts';

/** Reads a key at a path: 404 is none, a JSON array or a number is a count, and any other success is one. */
export const readerOfPath =
  (path: string): LedgerReader =>
  async (key, get) => {
    const { status, body } = await get(path.replaceAll(keyPlaceholder, key));
    if (status === 404) return 0;
    if (status >= 300) throw new Error(`the service answered ${status}`);
    if (/^\s*\[/.test(body)) return (JSON.parse(body) as unknown[]).length;
    return /^\s*\d+\s*$/.test(body) ? Number(body) : 1;
  };

/** Reads every write back, until all that were acknowledged show or none has shown for `withinMs`. */
export async function audit(
  writes: LedgerWrite[],
  count: (key: string) => ReturnType<LedgerReader>,
  withinMs: number,
  timeline: Recording,
  signal: AbortSignal,
): Promise<void> {
  const counts = new Map<LedgerWrite, number | Error>();
  const read = (some: LedgerWrite[]) =>
    inParallel(some, 32, async (write) => {
      signal.throwIfAborted();
      counts.set(write, await Promise.try(count, write.key).catch((error: unknown) => new Error(messageOf(error))));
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
  });
}
