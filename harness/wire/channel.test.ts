import { PassThrough } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test, vi } from 'vitest';
import { Channel } from './channel.ts';

function side() {
  const end = { sent: [], received: [], missed: vi.fn<(...given: unknown[]) => void>() };
  end.channel = new Channel((message) => end.received.push(message), end.missed);
  end.attach = () => end.channel.attach((end.input = new PassThrough()), (end.output = new PassThrough()));
  return end;
}

async function deliver(from, to, bytes = Infinity) {
  for (let chunk; bytes > 0 && (chunk = from.output.read(Math.min(bytes, from.output.readableLength)));) {
    bytes -= chunk.length;
    to.input.write(chunk);
  }
  await new Promise((resolve) => process.nextTick(resolve));
}

const text = fc.string({ unit: fc.constantFrom('a', '}', '\t', '\n', '\r', '\u2028', '\u2029', 'é', '😀') });
const step = fc.record({
  act: fc.constantFrom('send', 'send', 'deliver', 'deliver', 'drop'),
  from: fc.nat(1),
  text,
  bytes: fc.nat(120),
});

test('every message arrives once and in order, wherever the connection drops', async () => {
  const property = fc.asyncProperty(fc.array(step, { maxLength: 60, size: 'max' }), async (steps) => {
    const ends = [side(), side()];
    for (const end of ends) end.attach();
    for (const { act, from, text, bytes } of steps) {
      if (act === 'send') ends[from].channel.send(ends[from].sent[ends[from].sent.push(text) - 1]);
      if (act === 'deliver') await deliver(ends[from], ends[1 - from], bytes);
      if (act !== 'drop') continue;
      for (const end of ends) {
        end.input.end();
        end.output.destroy(new Error('dropped'));
        end.attach();
      }
    }
    for (const from of [0, 1]) {
      await deliver(ends[from], ends[1 - from]);
      expect(ends[1 - from].received).toEqual(ends[from].sent);
      expect(ends[1 - from].missed).not.toHaveBeenCalled();
    }
  });
  await fc.assert(property, { seed: 502, numRuns: 200 });
});

test('messages that could not be kept show as a gap', async () => {
  const [one, other] = [side(), side()];
  for (let number = 0; number < 40_003; number++) one.channel.send(number);
  for (const end of [one, other]) end.attach();
  await deliver(one, other);
  expect(other.missed.mock.calls).toEqual([[3]]);
  expect(other.received[0]).toBe(3);
});
