import { expect, onTestFinished, test } from 'vitest';
import { memoryStore } from '../orders/memory.ts';
import { api } from './api.ts';
import { listen } from './server.ts';

async function client() {
  const handler = api(memoryStore(), () => true);
  const server = await listen(0, handler, AbortSignal.abort());
  onTestFinished(() => void server.drain(new AbortController().signal));
  return async (path, body?, key?) => {
    const headers = key === undefined ? {} : { 'idempotency-key': key };
    const response = await fetch(`http://127.0.0.1:${server.port}${path}`, body && { method: 'POST', body, headers });
    return [response.status, await response.json()];
  };
}

test('takes an order once for each key, and reads it back', async () => {
  const ask = await client();
  const [status, order] = await ask('/orders', '{"sku":"A-1"}', 'a b');
  expect([status, order]).toEqual([201, { id: expect.any(String), sku: 'A-1', key: 'a b' }]);
  expect(await ask('/orders', '{"sku":"A-1"}', 'a b')).toEqual([200, order]);
  expect(await ask(`/orders/${order.id}`)).toEqual([200, order]);
  expect(await ask('/orders')).toEqual([200, [order]]);
  expect(await ask('/orders?key=a%20b')).toEqual([200, [order]]);
  expect(await ask('/orders?key=other')).toEqual([200, []]);
  expect(await ask('/deliveries/a%20b')).toEqual([200, []]);
});

test.for([
  ['a body that is not JSON', 400, '/orders', '{'],
  ['a body that is not an object', 400, '/orders', 'null'],
  ['a sku that is not text', 400, '/orders', '{"sku":1}'],
  ['a long key', 400, '/orders', '{"sku":"A-1"}', 'k'.repeat(201)],
  ['a large body', 413, '/orders', JSON.stringify({ sku: 'A'.repeat(100_000) })],
  ['a control character', 400, '/orders?key=%00'],
  ['a broken escape', 400, '/deliveries/%zz'],
  ['an unknown order', 404, '/orders/1'],
  ['an unknown path', 404, '/nothing'],
])('refuses %s with %i', async ([, status, ...request]) => {
  const ask = await client();
  expect(await ask(...request)).toEqual([status, { error: expect.any(String) }]);
});
