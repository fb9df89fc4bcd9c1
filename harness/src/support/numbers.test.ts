import { expect, test } from 'vitest';
import { largest, median, smallest } from './numbers.ts';

test('extremes are found among more values than a call can take, and among none', () => {
  const values = Array.from({ length: 200_000 }, (_, index) => index - 1);
  expect([smallest(values), largest(values), smallest([]), largest([])]).toEqual([-1, 199_998, Infinity, -Infinity]);
});

test('the median of an even count lies between the middle two', () => {
  expect([median([10, 9, 100]), median([10, 9, 100, 1])]).toEqual([10, 9.5]);
});
