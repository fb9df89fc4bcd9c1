import { idleMeter } from './node-cpu.ts';
import type { Recorder } from './recorder.ts';

/** A request that is this late is counted as unsent. One that is less late goes out now. */
const tooLateMs = 1000;
/** This meets every outage of 1 ms. Waking more often is what would cost the most CPU. */
const finestMs = 0.75;
/** Replies are read between the parts of a backlog, or each request of it would need a connection of its own. */
const mostAtOnce = 64;
const parkingSpot = new Int32Array(new SharedArrayBuffer(4));

export const blockUntil = (at: number): void => void Atomics.wait(parkingSpot, 0, 0, at - performance.now());

/** Calls `send` at an even pace, whatever becomes of the replies. Gives the function that stops it. */
export function pace(rate: number, send: () => boolean, recorder: Recorder): () => void {
  const intervalMs = 1000 / rate;
  let due = performance.now();
  let expectedAt = due;
  let sentAt = due;
  let reportedAt = due;
  let gapMs = 0;
  let stopped = false;
  const idle = idleMeter();

  function report(now: number): void {
    recorder.record('pace', { gapMs: Math.round(gapMs * 10) / 10, idle: idle() });
    [reportedAt, gapMs] = [now, 0];
  }

  function tick(): void {
    if (stopped) return;
    const now = performance.now();
    if (now - expectedAt > 5) recorder.stalled(expectedAt, now);
    if (now - due > tooLateMs) {
      const count = Math.floor((now - due) / intervalMs);
      recorder.record('unsent', { count }, due);
      due += count * intervalMs;
    }
    for (let left = mostAtOnce; left > 0 && due <= now; left--, due += intervalMs) {
      if (send()) [gapMs, sentAt] = [Math.max(gapMs, now - sentAt), now];
    }
    expectedAt = Math.max(due, now);
    recorder.wakesAt = due;
    if (now - reportedAt >= 1000) report(now);
    if (due <= now) wake();
    else if (intervalMs >= 2) setTimeout(wake, Math.max(1, Math.ceil(due - performance.now())));
    // Timers count whole milliseconds, so the wait is slept, once the new connections have been dialled.
    else process.nextTick(park, Math.max(due, now + finestMs));
  }

  /** The sockets are read first, so that no request is written to a connection whose end has already come. */
  const wake = (): void => void setImmediate(tick);

  function park(until: number): void {
    blockUntil(until);
    wake();
  }

  tick();
  return () => {
    stopped = true;
    recorder.wakesAt = Infinity;
    report(performance.now());
  };
}
