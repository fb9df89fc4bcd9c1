import { setTimeout as sleep } from 'node:timers/promises';
import { log } from './log.ts';

const retryMs = 1000;

/**
 * Runs `round` again and again, through any failure. A round returns how many milliseconds to pause after it.
 * The function returned stops the loop, and waits for the round under way.
 */
export function repeat(name: string, round: (stopping: AbortSignal) => Promise<number>): () => Promise<void> {
  const controller = new AbortController();
  const { signal } = controller;

  async function loop() {
    while (!signal.aborted) {
      const pauseMs = await round(signal).catch((err: unknown) => {
        log.warn({ error: String(err) }, `${name} failed`);
        return retryMs;
      });
      await sleep(pauseMs, undefined, { signal }).catch(() => {});
    }
  }

  const ended = loop();
  return () => {
    controller.abort();
    return ended;
  };
}
