import { expect, test } from 'vitest';
import { poll } from './poll.ts';

test('polling ends when the state comes, at the deadline, or on an interrupt', async () => {
  let asked = 0;
  expect(await poll(async () => ++asked === 3, Infinity, undefined, 1)).toBe(true);
  expect(await poll(async () => false, 0)).toBe(false);
  await expect(poll(async () => false, Infinity, AbortSignal.abort())).rejects.toThrow('aborted');
});
