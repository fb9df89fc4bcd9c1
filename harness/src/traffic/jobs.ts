import { setTimeout as sleep } from 'node:timers/promises';
import type { LedgerWrite } from '../../wire/outcomes.ts';
import { formatSeconds } from '../support/duration.ts';
import { messageOf } from '../support/errors.ts';
import { poll } from '../support/poll.ts';
import type { Recording } from '../timeline/timeline.ts';
import type { Counter } from './ledger.ts';
import { Unhealthy } from './warm-up.ts';

// The ledger's writes when they go to another Service, such as a queue, and not with the workload's own traffic.

/** Resolves once the write is acknowledged. */
export type Writer = (key: string) => Promise<unknown>;

/** How long one job takes at rest, from its write until it shows. If it never does, no lost job could be blamed on a shutdown. */
export async function timeOneJob(
  write: Writer,
  count: Counter,
  key: string,
  patienceMs: number,
  signal: AbortSignal,
): Promise<number> {
  let [refusal, tries] = ['', 0];
  const isWritten = (): Promise<boolean> =>
    write(`${key}-${++tries}`).then(
      () => true,
      (error: unknown) => ((refusal = messageOf(error)), false),
    );
  if (!(await poll(isWritten, patienceMs, signal, 200)))
    throw new Unhealthy(`The ledger's write failed before any fault (${refusal}).`);
  const writtenAt = performance.now();
  if (await poll(async () => (await Promise.try(count, `${key}-${tries}`).catch(() => 0)) > 0, patienceMs, signal, 20))
    return Math.round(performance.now() - writtenAt);
  throw new Unhealthy(`A write of the ledger had not shown after ${formatSeconds(patienceMs)}, before any fault.`);
}

/** Writes at an even pace. Gives the function that stops, and lists the writes. */
export function keepWriting(
  write: Writer,
  rate: number,
  keyPrefix: string,
  timeline: Recording,
  signal: AbortSignal,
): () => Promise<LedgerWrite[]> {
  const writes: Promise<LedgerWrite>[] = [];
  const startedAt = timeline.now();
  let isStopped = false;
  void (async () => {
    while (!isStopped && !signal.aborted) {
      const [key, at] = [`${keyPrefix}-${writes.length}`, timeline.now()];
      const acknowledged = (was: boolean) => (): LedgerWrite => ({ key, at, acknowledged: was });
      writes.push(write(key).then(acknowledged(true), acknowledged(false)));
      await sleep(Math.max(0, startedAt + (writes.length * 1000) / rate - timeline.now()));
    }
  })();
  return () => {
    isStopped = true;
    return Promise.all(writes);
  };
}
