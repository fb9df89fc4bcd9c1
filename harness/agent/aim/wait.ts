import { setTimeout as sleep } from 'node:timers/promises';

/** Waits until a time on the monotonic clock, or for the load to stop. */
export async function waitUntil(at: number, signal: AbortSignal): Promise<void> {
  const ms = at - performance.now();
  if (ms > 0) await sleep(ms, undefined, { signal }).catch(() => {});
}
