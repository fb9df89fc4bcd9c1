import { expect, test } from 'vitest';
import { Recording } from '../timeline/timeline.ts';
import { audit, demandNone, readerOfPath } from './ledger.ts';

/** Each key gives its counts in turn, and then the last for good. */
async function audited(counts, withinMs = 0) {
  const timeline = new Recording();
  const writes = Object.keys(counts).map((key) => ({ key, at: 0, acknowledged: !key.startsWith('unanswered') }));
  const count = (key) =>
    (counts[key].length > 1 ? counts[key].shift() : counts[key][0]) ?? Promise.reject(new Error('down'));
  await audit(writes, count, withinMs, timeline, new AbortController().signal);
  const { acknowledged, lost, repeated } = timeline.last('ledger');
  return {
    acknowledged,
    lost: lost.map(({ key }) => key),
    repeated: repeated.map(({ key }) => key),
    gap: timeline.last('gap')?.reason,
  };
}

test.for([
  [404, '', 0],
  [204, '', 0],
  [200, 'null', 0],
  [200, ' []', 0],
  [200, '[{}, {}]', 2],
  [200, '3\n', 3],
  [200, '{"id":1}', 1],
])('%i with %j counts as %i', async ([status, body, count]) => {
  expect(await readerOfPath('/a/{{key}}')('k', async (path) => path === '/a/k' && { status, body })).toBe(count);
});

test.for(['{"items":[]}', '{}', 'ok'])('a reader that takes %s for a write is refused', async (body) => {
  const count = (key) => readerOfPath('/{{key}}')(key, async () => ({ status: 200, body }));
  await expect(demandNone(count, 'k')).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining('counted 1'),
  });
  await expect(demandNone(() => 0, 'k')).resolves.toBeUndefined();
});

test("what a user's reader gives must be a count", async () => {
  expect((await audited({ a: [Number.NaN] })).gap).toContain('no count');
});

test('an error status is no count', async () => {
  await expect(readerOfPath('/{{key}}')('k', async () => ({ status: 500, body: '0' }))).rejects.toThrow('500');
});

test('only an acknowledged write can be lost, any can be repeated, and one that cannot be read is a gap', async () => {
  expect(await audited({ kept: [1], lost: [0], unread: [null], unanswered: [0], unansweredTwice: [2] })).toEqual({
    acknowledged: 3,
    lost: ['lost'],
    repeated: ['unansweredTwice'],
    gap: '1 write could not be read back: down.',
  });
});

test('a write that shows late is not lost, and a repeat that came meanwhile is found', async () => {
  expect(await audited({ late: [0, 1], again: [1, 2] }, 60_000)).toMatchObject({ lost: [], repeated: ['again'] });
});
