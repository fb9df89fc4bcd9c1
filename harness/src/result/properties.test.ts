import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { readTimeline, storeAsRecorded } from '../timeline/store.ts';
import { Recording, Timeline } from '../timeline/timeline.ts';
import { judge } from './judge.ts';
import { cases, recordedEntries } from './testing/recordings.ts';
import { container, lagging, origin, story } from './testing/story.ts';

const judged = (entries) => judge(new Timeline(entries));
const holds = (numRuns, ...property) => fc.assert(fc.asyncProperty(...property), { seed: 502, numRuns });

const recordings = new Map(cases.map(({ name }) => [name, recordedEntries(name)]));
const anyRun = fc.constantFrom(...recordings.keys());
const soundRun = fc.constantFrom(...cases.filter(({ verdict }) => verdict === 'pass').map(({ name }) => name));

const failure = fc.record(
  {
    kind: fc.constant('failed'),
    at: fc.oneof(fc.nat(80_000), fc.integer({ min: origin - 500, max: origin + 7000 })),
    ms: fc.oneof(fc.nat(50), fc.nat(10_000)),
    route: fc.constantFrom('new', 'kept', 'gateway', 'bulk', 'url'),
    error: fc.constantFrom('status', 'refused', 'unreachable', 'cut', 'timeout', 'no-endpoint', 'invalid'),
    status: fc.constantFrom(500, 502, 503),
    pod: fc.constantFrom('a', 'b', 'c', 'unknown'),
  },
  { requiredKeys: ['kind', 'at', 'ms', 'route', 'error', 'status'] },
);
const failures = fc.array(failure, { minLength: 1, maxLength: 12 });
const soundStories = [
  story().stop().start('c', 0),
  story().crash('b', -6000, 'OOMKilled').stop(),
  story({ specs: [container('app', 5), container('helper')] }).stop({ others: { helper: [100] } }),
  story({ specs: [container('app'), container('helper', 1, { sidecar: true })] }).stop({ late: 2000 }),
  story().stop().stop({ pod: 'b' }).start('c', 2000),
].map((each) => each.entries());

test('a timeline that is cut at any entry never passes', async () => {
  for (const entries of [...soundStories, lagging({ expect: 'routing-lag' }).entries()]) {
    expect(judged(entries).verdict).toBe('pass');
    for (const length of entries.keys()) expect(judged(entries.slice(0, length)).verdict).not.toBe('pass');
  }
  await holds(200, anyRun, fc.nat(), async (name, place) => {
    const entries = recordings.get(name);
    const result = judged(entries.slice(0, place % (entries.findIndex(({ kind }) => kind === 'end') + 1)));
    expect(result.verdict).not.toBe('pass');
    expect(JSON.stringify(result)).not.toMatch(/NaN|Infinity|undefined/);
  });
});

test('failed requests never leave a pass, and always have a cause in plain figures', async () => {
  await holds(1500, fc.constantFrom(...soundStories), failures, async (entries, added) => {
    const { verdict, causes } = judged([...entries, ...added]);
    expect(verdict).not.toBe('pass');
    expect(causes).not.toEqual([]);
    expect(JSON.stringify(causes)).not.toMatch(/NaN|Infinity|undefined|\s-\d+(\.\d+)? s\b/);
  });
});

test('a failure, a gap or unsent load spoils a real pass', async () => {
  const loss = fc.constantFrom({ kind: 'gap', at: 1, reason: 'Lost.' }, { kind: 'unsent', at: 1, count: 1 });
  await holds(100, soundRun, fc.oneof(failure, loss), fc.nat(), async (name, added, place) => {
    const entries = recordings.get(name);
    const { id } = new Timeline(entries).pods.all().at(place % 2);
    expect(judged([...entries, { ...added, pod: added.pod && id }]).verdict).not.toBe('pass');
  });
});

test("the order in which the agent's entries arrive changes nothing", async () => {
  const isAgents = ({ kind }) =>
    [
      'served',
      'failed',
      'observation',
      'held',
      'closed',
      'aimed',
      'goodbye',
      'unsent',
      'eased',
      'stall',
      'latency',
      'pace',
    ].includes(kind);
  await holds(60, anyRun, fc.func(fc.nat(1000)), async (name, draw) => {
    const entries = recordings.get(name);
    const ranks = Array.from({ length: 97 }, (_, index) => draw(index));
    const shuffled = entries
      .filter(isAgents)
      .map((entry, index) => [ranks[index % ranks.length], entry])
      .toSorted(([one], [other]) => one - other)
      .map(([, entry]) => entry);
    expect(judged([...entries.filter((entry) => !isAgents(entry)), ...shuffled])).toEqual(judged(entries));
  });
});

test('a stored timeline reads back to the same result', async () => {
  const path = join(folderWith({}), 'timeline.jsonl');
  await holds(
    40,
    fc.constantFrom(...soundStories),
    failures,
    fc.string({ unit: 'binary' }),
    async (entries, added, text) => {
      const recording = new Recording();
      {
        using _store = storeAsRecorded(recording, path);
        for (const entry of [...entries, ...added, { kind: 'note', at: 0, text }]) recording.add(entry);
      }
      expect(judge(await readTimeline(path))).toEqual(judge(recording));
    },
  );
});
