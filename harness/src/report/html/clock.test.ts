import { expect, test } from 'vitest';
import { clock } from './clock.ts';

test.each([
  [12_504, '12.5 s'],
  [600_000, '0:10:00'],
  [610_100, '0:10:10.1'],
  [3_599_999, '1:00:00'],
  [90_020_250, '25:00:20.25'],
])('%d ms is %s', (ms, text) => expect(clock(ms)).toBe(text));
