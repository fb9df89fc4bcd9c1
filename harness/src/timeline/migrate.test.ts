import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { departure } from '../../../scenarios/tests/testing/cases.ts';
import { folderWith } from '../manifests/testing/folder.ts';
import { judge } from '../result/judge.ts';
import { cases, entriesIn, format1Folder, textOf } from '../result/testing/recordings.ts';
import { readTimeline } from './store.ts';

const fileOf = (name) => new URL(`${name}.jsonl.gz`, format1Folder);
const read = (text) => readTimeline(join(folderWith({ 't.jsonl': text }), 't.jsonl'));
const stored = cases.filter(({ name }) => readdirSync(format1Folder).includes(`${name}.jsonl.gz`));
const withEntries = (...entries) =>
  read(textOf(fileOf('sound-node')) + entries.map((entry) => `${JSON.stringify({ at: 1, ...entry })}\n`).join(''));

test.for(stored)('a format 1 run of $name opens whole, and keeps its answer', async (known) => {
  const timeline = await read(textOf(fileOf(known.name)));
  const kinds = new Set([...entriesIn(fileOf(known.name)).map(({ kind }) => kind), 'observation', 'failed']);
  const entries = [...kinds].flatMap((kind) => timeline.all(kind));
  expect(entries).toHaveLength(entriesIn(fileOf(known.name)).length);
  expect(new Set(entries.filter(({ workload }) => !workload).map(({ kind }) => kind))).toEqual(
    new Set(['run', 'cluster', 'clock', 'end']),
  );
  // Some cures are worded from processes and probes that format 1 did not record.
  expect(departure({ ...known, says: undefined }, judge(timeline))).toBeUndefined();
});

test.for([
  ['sound-node', 'proven'],
  ['sound-nginx', 'untested'],
])('the drain of %s, which format 1 could only show with a slow request, is %s', async ([name, drain]) => {
  expect(judge(await read(textOf(fileOf(name)))).coverage.drain).toBe(drain);
});

test('a real HAProxy that starved, and closed two connections that it had yet to read, is not failed', async () => {
  expect(judge(await read(textOf(fileOf('starved-haproxy'))))).toMatchObject({
    verdict: 'inconclusive',
    requests: { failed: 0, doubtful: 2 },
  });
});

test.for([
  [
    { kind: 'harm', pod: 'a' },
    { kind: 'intendedDisruption', what: 'kill', pod: 'a' },
  ],
  [{ kind: 'harm' }, { kind: 'intendedDisruption', what: 'dependency' }],
  [
    { kind: 'fault', name: 'rollout' },
    { kind: 'fault', type: 'rollout' },
  ],
  [
    { kind: 'raced', pod: 'a', ms: 2 },
    { kind: 'failed', pod: 'a', ms: 2, retry: 'succeeded', workload: 'deployment/web' },
  ],
  [
    { kind: 'failed', route: 'kept', error: 'cut', ms: 0, detail: 'no close frame' },
    { kind: 'failed', detail: 'missing-goodbye' },
  ],
  [
    { kind: 'workload', type: 'Container', name: 'x', hasService: true },
    { kind: 'workload', hasService: false, standalone: true },
  ],
])('%j is migrated', async ([old, current]) => {
  expect((await withEntries(old)).last(current.kind)).toMatchObject(current);
});
