import { setTimeout as sleep } from 'node:timers/promises';

/** Whether `holds` came true in time, for a state that no watch reports. */
export async function poll(
  holds: () => Promise<boolean>,
  timeoutMs: number,
  signal?: AbortSignal,
  everyMs = 50,
): Promise<boolean> {
  const deadline = performance.now() + timeoutMs;
  while (!(await holds())) {
    if (performance.now() >= deadline) return false;
    await sleep(everyMs, undefined, { signal });
  }
  return true;
}
