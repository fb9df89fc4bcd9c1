import { expect, test } from 'vitest';
import { dealer } from './mix.ts';
import { request } from '../agent/testing/plans.ts';

const deal = (requests, length) => Array.from({ length }, dealer(requests, 'run'));

test('requests are dealt by weight', () => {
  const weights = [70, 29, 1];
  const dealt = deal(
    weights.map((weight) => request({ weight })),
    1000,
  );
  for (const weight of weights) {
    expect(Math.abs(dealt.filter((each) => each.weight === weight).length - weight * 10)).toBeLessThanOrEqual(2);
  }
});

test.for([2, 3, 4, 6])('each of %i pods in turn gets each of as many requests', (count) => {
  const requests = Array.from({ length: count }, (_, index) => request({ path: `/${index}` }));
  const pairs = deal(requests, 200).map(({ path }, turn) => `${turn % count}${path}`);
  expect(new Set(pairs).size).toBe(count * count);
});

test('a key is the same throughout a request, and never used again', () => {
  const dealt = deal([request({ path: '/{{key}}', headers: { id: '{{key}}' }, body: '{{key}} {{key}}' })], 50);
  expect(new Set(dealt.map(({ key }) => key)).size).toBe(50);
  const { key } = dealt[7];
  expect(dealt[7]).toMatchObject({ path: `/${key}`, headers: { id: key }, body: `${key} ${key}` });
});
