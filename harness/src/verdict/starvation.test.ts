import { expect, test } from 'vitest';
import { Timeline } from '../timeline/timeline.ts';
import { judge } from '../result/judge.ts';
import { recordedEntries } from '../result/testing/recordings.ts';
import { answered, cut, story } from '../result/testing/story.ts';

function withIdle(idle) {
  const run = story().stop({ closes: 100 });
  for (let at = 0; at < 12_000; at += 1000) run.add('pace', at, { gapMs: 5, idle });
  return run;
}
const timeout = { pod: 'b', error: 'timeout', ms: 2000 };
const noEndpoint = { pod: undefined, error: 'no-endpoint' };

test.for([
  ['a timeout', 'inconclusive: missing-evidence', withIdle(0).fail(1000, timeout)],
  [
    'the empty Service that follows one',
    'inconclusive: missing-evidence',
    withIdle(0).fail(1000, timeout).fail(9000, noEndpoint),
  ],
  ['an empty Service alone', 'fail: no-capacity', withIdle(0).fail(9000, noEndpoint)],
  ['a wait on a pod that has closed', 'fail: routing-lag', withIdle(0).fail(1000, { error: 'unreachable', ms: 2000 })],
  ['an error status', 'fail: unexplained', withIdle(0).fail(1000, { pod: 'b', ...answered(500) })],
])('with no idle CPU, %s: %s', ([, outcome, run]) => {
  expect(run.outcome()).toBe(outcome);
});

test("with CPU to spare, a timeout is the workload's", () => {
  expect(withIdle(0.2).fail(1000, timeout).outcome()).toBe('fail: unexplained');
});

test.for([
  [0, 10, 'inconclusive: missing-evidence'],
  [0, 200, 'fail: requests-cut'],
  [0.2, 10, 'fail: requests-cut'],
])('with %s of the CPU idle and replies that take %i ms, a cut after 250 ms is %s', ([idle, usualMs, outcome]) => {
  const run = withIdle(idle).add('latency', 0, { route: 'kept', counts: { [usualMs]: 100 } });
  expect(run.fail(0, { ...cut, ms: 250 }).outcome()).toBe(outcome);
});

test('with no idle CPU, the cut of a request that may be a slow one of the mix still fails', () => {
  const run = withIdle(0).add('latency', 0, { route: 'kept', counts: { 10: 100 } });
  run.add('load', -1900, { rate: 300, bulkRate: 0, request: 'GET /, GET /slow', slowestMs: 1500 });
  expect(run.fail(0, { ...cut, ms: 1200 }).outcome()).toBe('fail: requests-cut');
});

test('with no idle CPU, what a forced kill cuts is still expected', () => {
  const run = withIdle(0).add('harm', 0, { pod: 'a' });
  expect(run.fail(0, { error: 'cut', status: 502, ms: 1200 }).outcome()).toBe('pass');
});

test('a real HAProxy that starved, and closed two connections that it had yet to read, is not failed', () => {
  expect(judge(new Timeline(recordedEntries('starved-haproxy')))).toMatchObject({
    verdict: 'inconclusive',
    requests: { failed: 0, doubtful: 2 },
  });
});
