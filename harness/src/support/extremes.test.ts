import { expect, test } from 'vitest';
import { largest, smallest } from './extremes.ts';

test('extremes are found among more values than a call can take, and among none', () => {
  const values = Array.from({ length: 200_000 }, (_, index) => index - 1);
  expect([smallest(values), largest(values), smallest([]), largest([])]).toEqual([-1, 199_998, Infinity, -Infinity]);
});
