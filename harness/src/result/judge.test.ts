import { expect, test } from 'vitest';
import { resultOf } from './result.ts';
import { answered, container, cut, lagging, refused, story } from './testing/story.ts';

test('a pass says what it covered', () => {
  const run = story().stop().see('inFlight', 4900, 7).see('ready', 5000, 503);
  run.add('pace', -1000, { gapMs: 12 }).add('latency', 1, { route: 'new', counts: { 2: 98, 40: 1, 900: 1 } });
  expect(run.judge()).toMatchObject({
    verdict: 'pass',
    causes: [],
    requests: { sent: 300, failed: 0, unsent: 0, byStatus: { 200: 300 } },
    pods: [
      {
        name: 'web-a',
        stoppedBy: 'rollout',
        killed: false,
        exitCode: 0,
        inFlight: 7,
        readinessTurned: true,
        headroomSeconds: 24.7,
      },
    ],
    coverage: { traffic: true, rate: 300, longestGapMs: 12, lagSeconds: 3, survivableLagSeconds: 5, p99Ms: 40 },
    seconds: { total: 80, faults: 60 },
  });
});

test('the root cause comes first', () => {
  const run = lagging()
    .fail(50, cut)
    .start('c', 0)
    .fail(1100, { pod: 'c', ...answered(503) })
    .crash('b', 20_000, 'OOMKilled');
  expect(run.outcome()).toBe('fail: oom-killed, ready-too-early, routing-lag, requests-cut');
});

test('a failure that was seen outranks missing evidence, and keeps a broken environment beside it', () => {
  expect(lagging().without('end').add('gap', 1, { reason: 'Lost.' }).outcome()).toBe('fail: routing-lag');
  expect(lagging().add('halt', 9000, { why: 'environment', reason: 'Gone.' }).outcome()).toBe(
    'fail: routing-lag, environment',
  );
});

test.for([
  ['pass: routing-lag', lagging({ expect: 'routing-lag' })],
  ['pass: routing-lag', lagging({ expect: 'routing-lag' }).fail(9000, refused)],
  ['fail: routing-lag, expectation-unmet', lagging({ expect: 'requests-cut' })],
  ['fail: expectation-unmet', story({ expect: 'routing-lag' }).stop()],
  ['inconclusive: missing-evidence', story({ expect: 'routing-lag' })],
  [
    'inconclusive: missing-evidence, routing-lag',
    lagging({ expect: 'routing-lag' }).add('gap', 1, { reason: 'Lost.' }),
  ],
  [
    'inconclusive: environment, routing-lag',
    lagging({ expect: 'routing-lag' }).add('halt', 1, { why: 'environment', reason: '' }),
  ],
])('a scenario that expects a failure can be %s', ([outcome, run]) => {
  expect(run.outcome()).toBe(outcome);
});

test('an idle race is excused, unless its pod also cut a request', () => {
  const raced = () => story().stop().add('raced', 5000, { pod: 'a', ms: 2 });
  expect(raced().judge()).toMatchObject({ verdict: 'pass', requests: { raced: 1, failed: 0 } });
  const { requests, causes } = raced().fail(5000, cut).judge();
  expect(requests).toMatchObject({ raced: 0, failed: 2, byStatus: { cut: 2 } });
  expect(causes[0].evidence).toContain('1 more');
});

test.for([
  ['judged on its exits alone', story({ hasService: false }).stop()],
  ['web-a exited with 2', story().stop({ code: 2 })],
  ['No failed request or kill', story().stop().event(100, 'FailedPreStopHook')],
  ['eased by 3 probes', story().stop().add('eased', 1, { count: 3 })],
  [
    'went to the readiness endpoint',
    story()
      .stop()
      .fail(5000, { ...answered(503), readiness: true }),
  ],
  [
    'cost 2 requests over 2 s',
    story({ specs: [container('app')] })
      .add('harm', 0, { pod: 'a' })
      .kill({ closes: 0, exits: 0 })
      .fail([0, 2000], refused),
  ],
])('a pass has the note "%s"', ([note, run]) => {
  expect(run.judge()).toMatchObject({ verdict: 'pass', notes: [expect.stringContaining(note)] });
});

test('over several scenarios, a failure outranks an inconclusive run', () => {
  const worst = (...verdicts) => resultOf(verdicts.map((verdict) => ({ verdict }))).verdict;
  expect([worst('pass'), worst('pass', 'inconclusive'), worst('inconclusive', 'fail')]).toEqual([
    'pass',
    'inconclusive',
    'fail',
  ]);
});
