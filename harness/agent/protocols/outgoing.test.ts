import { expect, test, vi } from 'vitest';
import { resolving } from '../routes/resolve.ts';
import { patient, request } from '../testing/plans.ts';
import { httpPod } from '../testing/servers.ts';
import { ask } from './index.ts';
import { useLogin } from './outgoing.ts';

const lookup = vi.hoisted(() => vi.fn(async () => [{ address: '127.0.0.1', family: 4 }]));
vi.mock('node:dns/promises', () => ({ lookup }));

test('a request names no502, has the latest login, and goes to an address that was looked up once', async () => {
  const seen = [];
  const pod = await httpPod(
    ({ url, headers }, reply) => (
      seen.push([url, headers.authorization, headers['user-agent'], headers.host]),
      reply.end()
    ),
  );
  const next = resolving({ ...pod.address, host: 'shop.invalid' });
  await vi.waitUntil(() => next().ip);
  for (const token of ['a b', 'c']) {
    useLogin({ 'login.token': token });
    await ask(
      next(),
      request({ path: '/?t={{login.token}}', headers: { authorization: 'Bearer {{login.token}}' } }),
      patient,
    );
  }
  const host = `shop.invalid:${pod.address.port}`;
  expect(seen).toEqual([
    ['/?t=a%20b', 'Bearer a b', 'no502', host],
    ['/?t=c', 'Bearer c', 'no502', host],
  ]);
  expect(lookup).toHaveBeenCalledOnce();
});
