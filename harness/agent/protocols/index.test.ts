import { expect, test } from 'vitest';
import { patient, request } from '../testing/plans.ts';
import { closedAddress, httpPod, rawPod } from '../testing/servers.ts';
import { ask } from './index.ts';

const protocols = ['http', 'http2', 'grpc', 'websocket', 'sse'];

test.for(protocols)('%s: a request that cannot be written fails, and its header is not quoted', async (protocol) => {
  const { address } = await rawPod((socket) => socket.end());
  const badName = await ask(address, request({ protocol, headers: { 'a b': 'secret' } }), patient);
  expect(badName).toMatchObject({ error: 'invalid' });
  for (const fields of [{ headers: { a: 'secret\r\nb: c' } }, { path: 'a b#\n' }, { method: 'G T' }]) {
    const reply = await ask(address, request({ protocol, ...fields }), patient);
    expect(reply).toHaveProperty('error');
    expect(JSON.stringify(reply)).not.toContain('secret');
  }
  expect(await ask({ ...address, port: 70_000 }, request({ protocol }), patient)).toMatchObject({ error: 'invalid' });
});

test.for(['websocket', 'sse'])('%s: a refusal, a cut and a status are told apart', async (protocol) => {
  const [cutting, busy] = [
    await rawPod((socket) => socket.end()),
    await httpPod((_, reply) => reply.writeHead(503).end()),
  ];
  expect(await ask(closedAddress, request({ protocol }), patient)).toMatchObject({ error: 'refused' });
  expect(await ask(cutting.address, request({ protocol }), patient)).toMatchObject({ error: 'cut' });
  expect(await ask(busy.address, request({ protocol }), patient)).toEqual({ status: 503 });
});
