import { expect, test } from 'vitest';
import { planOutages } from './outages.ts';

test('outages follow from the seed, never overlap, and each has an error status of its own', () => {
  const outages = planOutages(1, 3000);
  expect(planOutages(1, 3000)).toEqual(outages);
  expect(planOutages(2, 3000)).not.toEqual(outages);
  expect(outages.map(({ status }) => status)).toEqual(Array.from({ length: 200 }, (_, index) => 400 + index));
  const ends = [3000, ...outages.map(({ fromMs, lengthMs }) => fromMs + lengthMs)];
  expect(outages.filter(({ fromMs }, index) => fromMs <= ends[index])).toEqual([]);
});
