import { expect, test } from 'vitest';
import { resultOf } from '../result/result.ts';
import { exitCodeOf } from './exit-codes.ts';

const scenario = (verdict, id?) => ({ verdict, causes: id ? [{ id }] : [] });

test('a failure outranks the environment, which outranks an inconclusive run', () => {
  const all = [
    scenario('pass'),
    scenario('inconclusive', 'missing-evidence'),
    scenario('inconclusive', 'environment'),
    scenario('fail', 'routing-lag'),
  ];
  expect(all.map((_, index) => exitCodeOf(resultOf(all.slice(0, index + 1))))).toEqual([0, 3, 4, 1]);
});

test('a cluster that was not put back outranks a failure', () => {
  expect(exitCodeOf({ verdict: 'fail', scenarios: [{ causes: [], undoFailed: 'It was not put back.' }] })).toBe(4);
});
