import { expect, test } from 'vitest';
import { routedUntil } from '../../analysis/lag.ts';
import { tolerances } from '../../analysis/tolerances.ts';
import { findingsOf } from '../../diagnosis/index.ts';
import { recordedEntries } from '../../result/testing/recordings.ts';
import { Timeline } from '../../timeline/timeline.ts';
import { failing, passing } from '../testing/runs.ts';
import { failureGroupsOf } from './failure-groups.ts';
import { lanesOf } from './lanes.ts';

function firstLane(entries, mostBursts = 100) {
  const facts = findingsOf(new Timeline(entries));
  return lanesOf(facts, failureGroupsOf(facts), mostBursts)[0];
}

test('a sound pod goes through its phases, and listens for as long as it gets traffic', () => {
  expect(firstLane(passing())).toMatchObject({
    phases: [
      { phase: 'starting', from: 0, to: 1000 },
      { phase: 'ready', from: 1000, to: 5000 },
      { phase: 'hook', from: 5000, to: 10_000 },
      { phase: 'draining', from: 10_000, to: 11_500 },
    ],
    exits: [{ at: 11_500, text: 'app: exit 0 (Completed)', killed: false }],
    deadline: 35_000,
    routed: { from: 1000, to: 8000 + tolerances.lagEndMs },
    gap: undefined,
    failures: [],
  });
});

test('with no hook, the failures lie in the gap', () => {
  expect(firstLane(failing())).toMatchObject({
    gap: { from: 5000, to: 8000 + tolerances.lagEndMs },
    failures: [{ from: 5000, to: 7900, text: '30 × 502' }],
  });
});

test.for(['no-prestop', 'publishes-unready-pods'])(
  'in %s, a pod is drawn as routed for as long as the verdict holds it to be',
  (name) => {
    const facts = findingsOf(new Timeline(recordedEntries(name)));
    const [shutdown] = facts.shutdowns;
    const lane = lanesOf(facts, [], 100).find((each) => each.name === shutdown.pod.state.name);
    expect(lane.routed.to).toBe(Math.round(routedUntil('gateway', shutdown, facts)));
  },
);

test('bursts are merged when there would be too many', () => {
  const failure = { kind: 'failed', route: 'kept', pod: 'p0', error: 'cut', ms: 1 };
  const entries = [...passing(), ...Array.from({ length: 50 }, (_, index) => ({ ...failure, at: index * 1000 }))];
  expect([1000, 10].map((most) => firstLane(entries, most).failures.length)).toEqual([50, 1]);
});
