import { expect, test } from 'vitest';
import { Recording } from './timeline.ts';

const never = new AbortController().signal;

test('a wait ends with the entry that it waits for, or at its deadline', async () => {
  const recording = new Recording();
  const ended = () => recording.last('end') !== undefined;
  expect(await recording.until(ended, 0, never)).toBe(false);
  const waiting = recording.until(ended, Infinity, never);
  recording.record('end', {});
  expect(await waiting).toBe(true);
});

test('an interrupt ends a wait', async () => {
  const interrupt = new AbortController();
  const waiting = new Recording().until(() => false, Infinity, interrupt.signal);
  interrupt.abort(new Error('stopped'));
  await expect(waiting).rejects.toThrow('stopped');
});

test("the cluster's stamps are corrected by its clock's offset", () => {
  const recording = new Recording();
  recording.record('clock', { offsetMs: 700 });
  expect(recording.timeOf(new Date(recording.startedAt.getTime() + 1000))).toBe(300);
});
