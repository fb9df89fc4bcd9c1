import { expect, test } from 'vitest';
import { departure } from '../../../scenarios/tests/testing/cases.ts';
import { asWritten, isDefective, twinOf } from '../../../scenarios/tests/testing/twins.ts';
import { Timeline } from '../timeline/timeline.ts';
import { judge } from './judge.ts';
import { cases, entriesIn, recordedEntries } from './testing/recordings.ts';

test.for(cases)('a real run of $name is judged $verdict', (known) => {
  const result = judge(new Timeline(recordedEntries(known.name)));
  expect(departure(known, result)).toBeUndefined();
  expect(JSON.stringify(result)).not.toMatch(/NaN|Infinity|(?<!of )undefined| 1 (time|pods|requests)| -[\d.]+ s\b/);
});

test.for(['nginx-out-of-connections', 'python-with-a-backlog', 'node-closing-late'])(
  'a real run of a sound %s, on a node with no CPU to spare, is not failed',
  (name) => {
    const entries = entriesIn(new URL(`testing/starved/${name}.jsonl.gz`, import.meta.url));
    expect(judge(new Timeline(entries)).verdict).toBe('inconclusive');
    const withCpu = entries.map((entry) => (entry.kind === 'pace' ? { ...entry, idle: 0.5 } : entry));
    expect(judge(new Timeline(withCpu)).verdict).toBe('fail');
  },
);

test('a real server whose drain a busy node hid is first told of the CPU, and to run again', () => {
  const entries = entriesIn(new URL('testing/starved/node-with-a-hidden-drain.jsonl.gz', import.meta.url));
  expect(judge(new Timeline(entries))).toMatchObject({
    verdict: 'inconclusive',
    causes: [
      {
        evidence: expect.stringMatching(/^The node had no CPU to spare as web-5f68bfd5b9-z8mvt stopped/),
        fix: expect.stringMatching(/^Run again\..* Make sure that the server waits/),
      },
    ],
  });
  const withCpu = entries.map((entry) => (entry.kind === 'pace' ? { ...entry, idle: 0.5 } : entry));
  expect(JSON.stringify(judge(new Timeline(withCpu)).causes)).not.toMatch(/CPU|Run again/);
});

test('a real run of a sound workload, whose node stopped being ready, blames the node', () => {
  const entries = entriesIn(new URL('testing/lost-node.jsonl.gz', import.meta.url));
  expect(judge(new Timeline(entries))).toMatchObject({
    verdict: 'inconclusive',
    requests: { failed: 0, excused: { 'lost-node': 611 } },
    causes: [{ evidence: expect.stringMatching(/^The node of .* stopped being ready/) }],
  });
  expect(judge(new Timeline(entries.filter(({ reason }) => reason !== 'NodeNotReady'))).verdict).toBe('fail');
});

test('a real rollout that is stuck is held against the workload only if the cluster kept its Service up to date', () => {
  const entries = entriesIn(new URL('testing/stale-endpoints.jsonl.gz', import.meta.url));
  expect(judge(new Timeline(entries))).toMatchObject({
    verdict: 'inconclusive',
    causes: [{ evidence: expect.stringMatching(/^The cluster stopped updating the Service/) }],
  });
  const failed = {
    verdict: 'fail',
    causes: expect.arrayContaining([expect.objectContaining({ id: 'rollout-stuck' })]),
  };
  const { at, workload } = entries.find(({ kind }) => kind === 'halt');
  const delisted = { kind: 'endpoints', at: at - 1, workload, ready: ['8b965b19'] };
  expect(judge(new Timeline([...entries, delisted]))).toMatchObject(failed);
  const justGone = entries.map((entry) =>
    entry.gone && entry.pod === 'fcbf5a08' ? { ...entry, at: at - 9999 } : entry,
  );
  expect(judge(new Timeline(justGone))).toMatchObject(failed);
});

test.for(['no-prestop', 'exits-on-signal', 'pool-closed-first'])('%s still fails if it then loses its node', (name) => {
  const entries = recordedEntries(name);
  const { at } = entries.find(({ kind }) => kind === 'end');
  const events = entries
    .filter(({ kind }) => kind === 'pod')
    .map(({ pod }) => ({ kind: 'event', at, pod, reason: 'NodeNotReady', message: 'Node is not ready' }));
  expect(judge(new Timeline([...entries, ...events])).verdict).toBe('fail');
});

test('a real uvicorn that serves one aimed connection until it is killed is told to close it, and not to take longer', () => {
  const entries = entriesIn(new URL('testing/starved/uvicorn-serving-on.jsonl.gz', import.meta.url));
  const [{ id, evidence, fix }] = judge(new Timeline(entries)).causes;
  expect(id).toBe('grace-exceeded');
  expect(evidence).toContain('It went on serving kept connections');
  expect(fix).toContain('close_when_stopping');
  expect(fix).not.toContain('terminationGracePeriodSeconds');
});

/** Each case has one defect. These do their harm through another cause. */
const consequences = {
  'hook-failed': ['routing-lag'],
  'liveness-killed': ['rollout-stuck', 'unhealthy-baseline'],
  crashed: ['requests-cut', 'rollout-stuck'],
};

test.for(cases)('$name has no cause but its own', ({ name, cause = '' }) => {
  const own = cause.split('|').flatMap((id) => [id, ...(consequences[id] ?? [])]);
  const { causes } = judge(new Timeline(recordedEntries(name)));
  expect(causes.map(({ id }) => id).filter((id) => !own.includes(id))).toEqual([]);
});

test.for(cases)('a late watch of pods and events leaves the answer of $name as it is', (known) => {
  const entries = recordedEntries(known.name);
  const faultAt = entries.find(({ kind }) => kind === 'fault')?.at ?? Infinity;
  const isWatched = ({ kind, at }) => at > faultAt && ['pod', 'event', 'end'].includes(kind);
  for (const ms of [300, 700, 1200]) {
    const result = judge(
      new Timeline(entries.map((entry) => (isWatched(entry) ? { ...entry, at: entry.at + ms } : entry))),
    );
    expect(departure(known, result), `${ms} ms late`).toBeUndefined();
  }
});

test.for(cases)("the counts in the causes of $name add up to the headline's", ({ name }) => {
  const { causes, requests } = judge(new Timeline(recordedEntries(name)));
  const counts = causes
    .filter(({ id }) => id !== 'missing-evidence')
    .flatMap(({ evidence }) =>
      [...evidence.matchAll(/([\d,]+) × /g)].map(([, count]) => Number(count.replaceAll(',', ''))),
    );
  expect(counts.reduce((total, count) => total + count, 0)).toBe(requests.failed);
});

test.for(cases.filter(isDefective))('the twin of $name follows the fix that is printed for it', (known) => {
  expect(twinOf(known)).not.toEqual(asWritten(known));
});
