import { expect, test } from 'vitest';
import { faultsOfSeed, randomMix } from './random-mix.ts';

const names = (seed, count) =>
  faultsOfSeed(seed)
    .take(count)
    .map(({ name }) => name)
    .toArray();

test('seeds give different orders, each with every graceful fault', () => {
  expect(names(1, 40)).not.toEqual(names(2, 40));
  expect(new Set(names(1, 40)).size).toBe(5);
});

test.for([0, undefined])(
  'a mix with the seed %s runs for its time, and replays from the seed that it prints',
  async (seed) => {
    const [applied, notes] = [[], []];
    const timeline = { now: () => applied.length * 1000, record: (_, { text }) => notes.push(text) };
    await randomMix({ duration: '6s', seed }).run({ timeline, apply: async ({ name }) => applied.push(name) });
    expect(applied).toEqual(names(seed ?? Number(/--seed (\d+)/.exec(notes[0])[1]), 6));
  },
);
