import { expect, test } from 'vitest';
import { Timeline } from '../timeline/timeline.ts';
import { judge } from './judge.ts';
import { cases, recordedEntries } from './testing/recordings.ts';

test.for(cases)('a real run of $name is judged $verdict', ({ name, verdict, cause }) => {
  const result = judge(new Timeline(recordedEntries(name)));
  // Each case has one defect. A failed hook alone does its harm through another cause.
  const causes = cause === 'hook-failed' ? [cause, 'routing-lag'] : [cause ?? []].flat();
  expect([result.verdict, ...result.causes.map(({ id }) => id)]).toEqual([verdict, ...causes]);
  expect(JSON.stringify(result)).not.toMatch(/NaN|Infinity|undefined| 1 (time|pods|requests)| -[\d.]+ s\b/);
});

test.for(cases)(
  'a late watch of pods and events leaves the first cause of $name as it is',
  ({ name, verdict, cause }) => {
    const entries = recordedEntries(name);
    const faultAt = entries.find(({ kind }) => kind === 'fault')?.at ?? Infinity;
    const isWatched = ({ kind, at }) => at > faultAt && (kind === 'pod' || kind === 'event');
    for (const ms of [300, 700, 1200]) {
      const result = judge(
        new Timeline(entries.map((entry) => (isWatched(entry) ? { ...entry, at: entry.at + ms } : entry))),
      );
      expect([result.verdict, result.causes[0]?.id]).toEqual([verdict, cause]);
    }
  },
);
