import { expect, test } from 'vitest';
import { isServing, isTerminating } from './pods.ts';
import { Timeline } from './timeline.ts';

const state = (at, more = {}, app = {}) => ({
  kind: 'pod',
  at,
  pod: 'a',
  name: 'web-0',
  ready: true,
  containers: [{ name: 'app', restarts: 0, ...app }],
  ...more,
});
const deleted = (at, stampedAt, graceSeconds = 30) => state(at, { deletion: { stampedAt, graceSeconds } });
const exit = (code, reason, finishedAt = 1000) => ({ code, reason, finishedAt });
const podOf = (...entries) => new Timeline([state(0), ...entries]).pods.get('a');

test('pods of one name are told apart', () => {
  expect(new Timeline([state(0), state(1, { pod: 'b' })]).pods.all()).toHaveLength(2);
});

test('a terminating pod that stays Ready does not count as serving', () => {
  expect([podOf(), podOf(deleted(5, 0))].map((pod) => [isServing(pod), isTerminating(pod)])).toEqual([
    [true, false],
    [false, true],
  ]);
});

test("the kubelet's final delete does not move the deletion", () => {
  expect(podOf(deleted(5400, 5000), deleted(9000, 9000, 0)).deletion).toMatchObject({ at: 5400, graceMs: 30_000 });
});

test.for([5400, 6400, 9000])('a deletion that is seen at %i ms is placed within the second of its stamp', (seenAt) => {
  expect(podOf(deleted(seenAt, 5000)).deletion).toMatchObject({
    earliest: 5000,
    seenAt,
    at: expect.toSatisfy((at) => at >= 5000 && at <= 6000),
  });
});

test('a last state is a crash only with a restart', () => {
  const lastExit = exit(137, 'Error');
  expect(podOf(state(1, {}, { lastExit })).crashes).toEqual([]);
  const restarted = podOf(
    state(1, {}, { exit: lastExit }),
    state(2, {}, { lastExit, restarts: 1 }),
    state(3, {}, { lastExit, restarts: 1 }),
  );
  expect([restarted.crashes.length, restarted.exits.size]).toEqual([1, 0]);
});

test('a real exit outranks a lost status, whichever comes first', () => {
  const [real, lost] = [exit(0, 'Completed'), exit(137, 'ContainerStatusUnknown')];
  const codeAfter = (...exits) => podOf(...exits.map((each) => state(1, {}, { exit: each }))).exits.get('app').code;
  expect([codeAfter(real, { ...lost, finishedAt: 2000 }), codeAfter(lost, real)]).toEqual([0, 0]);
});

test('endpoints are followed, also when they name a pod before its own watch does', () => {
  const list = (at, ...ready) => ({ kind: 'endpoints', at, ready });
  expect(new Timeline([list(1, 'a'), state(2), list(7)]).pods.get('a')).toMatchObject({ listedAt: 2, delistedAt: 7 });
});
