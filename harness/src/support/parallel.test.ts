import { setImmediate as turn } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { inParallel } from './parallel.ts';

test('results keep their order, and no more than the jobs run at once', async () => {
  let [running, most] = [0, 0];
  const results = await inParallel([3, 1, 2, 1], 2, async (turns) => {
    most = Math.max(most, ++running);
    for (let left = turns; left > 0; left--) await turn();
    running--;
    return turns * 10;
  });
  expect([results, most]).toEqual([[30, 10, 20, 10], 2]);
});

test('after an error, work under way ends and none begins', async () => {
  const ended = [];
  const work = async (item) => (item === 1 ? Promise.reject(new Error('one')) : ended.push(await turn(item)));
  await expect(inParallel([1, 2, 3], 2, work)).rejects.toThrow('one');
  expect(ended).toEqual([2]);
});
