import { expect, test } from 'vitest';
import { select } from './run.ts';

const scenarios = ['a-1', 'b-1', 'a-2', 'a-3'].map((name) => ({ name }));

test('shards divide what the filter leaves', () => {
  const names = (shard) => select(scenarios, { filter: 'a-', shard }).map(({ name }) => name);
  expect([names('1/2'), names('2/2')]).toEqual([['a-1', 'a-3'], ['a-2']]);
});

test.for([{ filter: 'c' }, { shard: '5/5' }, { shard: '0/2' }, { shard: '3/2' }, { shard: 'half' }])(
  '%j is a mistake, never an empty pass',
  (flags) => {
    expect(() => select(scenarios, flags)).toThrow(expect.objectContaining({ name: 'InputError' }));
  },
);
