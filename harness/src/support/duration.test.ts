import { expect, test } from 'vitest';
import { formatSeconds, parseDuration } from './duration.ts';

test('durations are read with units, or as seconds', () => {
  expect(['250ms', '1.5s', '1m30s', '1h', ' 4 s ', '0', 2].map(parseDuration)).toEqual([
    250, 1500, 90_000, 3_600_000, 4000, 0, 2000,
  ]);
});

test.for(['', '-1s', '5x', 's', '1m30', NaN])('%j is no duration', (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

test('seconds are shown to a useful precision', () => {
  expect([0, 214, 3940, 24_000].map(formatSeconds)).toEqual(['0 s', '0.21 s', '3.9 s', '24 s']);
});
