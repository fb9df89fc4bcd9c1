import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { patient, request } from '../testing/plans.ts';
import { httpPod } from '../testing/servers.ts';
import { ReplyReader, requestText } from './http1-wire.ts';
import { ask } from './index.ts';

const address = { host: 'fd00::1', port: 80, tls: false };

test('a request names its host, and a POST its length', () => {
  expect(requestText(request({ method: 'POST' }), address, true)).toBe(
    'POST / HTTP/1.1\r\nhost: [fd00::1]\r\nuser-agent: no502\r\ncontent-length: 0\r\nconnection: close\r\n\r\n',
  );
});

test.for([{ path: '/a b' }, { path: '/\r\nx: y' }, { headers: { host: 'a\r\nx: y' } }, { headers: { 'a:': 'b' } }])(
  '%j is not written',
  (fields) => {
    expect(() => requestText(request(fields), address, false)).toThrow(
      expect.objectContaining({ code: expect.any(String) }),
    );
  },
);

test("Node's server reads a body and a header back as they were given", async () => {
  const pod = await httpPod((sent, reply) => (reply.write(sent.headers.name), sent.pipe(reply)));
  const sent = request({ method: 'PUT', headers: { name: 'Zoë' }, body: '€ 😀'.repeat(30_000) });
  expect((await ask(pod.address, sent, { ...patient, keepBody: true })).body).toBe(`Zoë${sent.body}`);
});

const replies = [
  'HTTP/1.1 200 OK\r\nContent-Length: 5\r\n\r\nhello',
  'HTTP/1.1 103 Early Hints\r\n\r\nHTTP/1.1 200\r\ntransfer-encoding: chunked\r\n\r\n2;a=b\r\nhe\r\n3\r\nllo\r\n0\r\nsum: 1\r\n\r\n',
];

test('a reply is complete with its last byte and no sooner, however it is split', async () => {
  const sizes = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: 1 });
  await fc.assert(
    fc.property(fc.constantFrom(...replies), sizes, (text, sizes) => {
      const reader = new ReplyReader('GET', true);
      for (let [rest, turn] = [Buffer.from(text), 0]; rest.length > 0; turn++) {
        expect(reader.complete).toBe(false);
        const length = Math.min(rest.length, sizes[turn % sizes.length]);
        reader.read(rest, length);
        rest = rest.subarray(length);
      }
      expect([reader.complete, reader.reply.status, reader.body]).toEqual([true, 200, 'hello']);
    }),
    { seed: 502 },
  );
});
