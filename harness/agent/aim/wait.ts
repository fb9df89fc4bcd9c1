import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { blockUntil } from '../pacer.ts';

/** Waits until a time on the monotonic clock, or for the load to stop. */
export async function waitUntil(at: number, signal: AbortSignal): Promise<void> {
  const ms = at - performance.now();
  if (ms > 0) await sleep(ms, undefined, { signal }).catch(() => {});
}

/** The same for a wait that may be shorter than a timer can count. Other sockets are read before it. */
export async function waitExactlyUntil(at: number, signal: AbortSignal): Promise<void> {
  if (at - performance.now() >= 1) return waitUntil(at, signal);
  await nextTurn();
  blockUntil(at);
}
