import { expect, test } from 'vitest';
import { warmIngress } from './ingress.ts';

function warmed(ingress, pods) {
  const agent = { call: async () => [{ status: ingress, ms: 1 }] };
  const request = { protocol: 'http', method: 'GET', path: '/a', headers: {}, restStatus: pods };
  return warmIngress('http://shop.test/api/', { agent, timeoutMs: 1000, patienceMs: 0 }, request);
}

test.for([200, 302])("an ingress that passes on the pods' %i is taken", async (status) => {
  expect(await warmed(status, status)).toEqual({ host: 'shop.test', port: 80, tls: false, prefix: '/api' });
});

test.for([200, 302])('one that redirects by itself is refused, where the pods answer %i', async (status) => {
  await expect(warmed(308, status)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining('308'),
  });
});
