import { expect, test } from 'vitest';
import { findingsOf } from '../diagnosis/index.ts';
import { Timeline } from '../timeline/timeline.ts';
import { provenCause } from './fail-fast.ts';
import { judge } from './judge.ts';
import { cases, recordedEntries } from './testing/recordings.ts';

/** The cause that a run would have stopped on, if it had been asked after each change of a pod. */
function earlyCause(name) {
  const timeline = new Timeline();
  for (const entry of recordedEntries(name)) {
    timeline.add(entry);
    const cause = entry.kind === 'pod' && provenCause(findingsOf(timeline));
    if (cause) return cause;
  }
  return undefined;
}

test.for(cases)('$name stops early only on the first cause of its whole run', ({ name }) => {
  const { verdict, causes } = judge(new Timeline(recordedEntries(name)));
  expect([undefined, verdict === 'fail' && causes[0].id]).toContain(earlyCause(name));
});

test.for(['no-prestop', 'exits-on-signal', 'shell-as-pid-1'])('%s does stop early', (name) => {
  expect(earlyCause(name)).toBeDefined();
});
