import { expect, test } from 'vitest';
import { memoryStore } from './memory.ts';

test('forgets the oldest orders beyond its capacity', async () => {
  const store = memoryStore(2);
  const orders = [];
  for (const key of ['a', 'b', 'c']) orders.push((await store.add({ sku: 'A-1', key })).order);
  expect(await store.latest(10)).toEqual([orders[2], orders[1]]);
  expect(await store.get(orders[0].id)).toBeUndefined();
  expect(await store.withKey('a')).toEqual([]);
  expect(await store.count()).toBe(3);
});

test('orders with no key are never repeats', async () => {
  const store = memoryStore();
  await store.add({ sku: 'A-1', key: null });
  expect(await store.add({ sku: 'A-1', key: null })).toMatchObject({ created: true });
});
