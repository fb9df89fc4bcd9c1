import { expect, test } from 'vitest';
import { resultOf } from './result.ts';
import { answered, container, cut, lagging, raced, refused, story } from './testing/story.ts';

test('a pass says what it covered', () => {
  const run = story().stop().drains().see('inFlight', 4900, 7).see('ready', 5000, 503);
  run.add('pace', -1000, { gapMs: 12 }).add('latency', 1, { route: 'new', counts: { 2: 98, 40: 1, 900: 1 } });
  expect(run.judge()).toMatchObject({
    verdict: 'pass',
    causes: [],
    requests: { sent: 301, failed: 0, unsent: 0, byStatus: { 200: 301 } },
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
    coverage: {
      traffic: true,
      drain: 'proven',
      ports: ['http'],
      rate: 300,
      longestGapMs: 12,
      lagSeconds: 3,
      survivableLagSeconds: 5,
      p99Ms: 40,
    },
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

test('requests are counted by their excuse, and one that met the idle race only once', () => {
  const run = story().stop().drains().fail(5000, raced()).fail(5100, refused);
  expect(run.fail(5000, { ...answered(503), readiness: true }).judge().requests).toEqual({
    sent: 303,
    failed: 0,
    unsent: 0,
    byStatus: { 200: 301, 502: 1, 503: 1 },
    raced: 1,
    expected: 1,
    doubtful: 1,
    excused: { 'idle-race': 1, readiness: 1, 'late-route': 1 },
  });
});

test.for([
  ['judged on its exits alone', story({ hasService: false }).stop()],
  ['No ledger checked that they were finished', story({ hasService: false }).stop()],
  ['No traffic was asked for', story({ hasService: false, exitsOnly: true }).stop()],
  ['Not tested: the drain', story().stop()],
  ['Not tested: writes', story().stop().drains()],
  [
    'Not tested: port admin, which is idle.',
    story().stop().add('portLeftOut', 0, { name: 'admin', reason: 'which is idle' }),
  ],
  [
    'not 2xx, and counted as successes: 2 × 302',
    story().stop().add('served', -500, { route: 'new', status: 302, count: 2, maxMs: 1 }),
  ],
  ['latency rose to 1.1 s', story().stop().add('served', 500, { route: 'new', status: 200, count: 1, maxMs: 1100 })],
  ['idle timeout is 59 s', story().stop().see('idleTimeout', -1000, 59_000)],
  ['No failed request or kill', story().stop().event(100, 'FailedPreStopHook')],
  ['left out 3 requests', story().stop().add('eased', 1, { count: 3 }).add('pace', 8000, { gapMs: 4 })],
  [
    'went to the readiness endpoint',
    story()
      .stop()
      .fail(5000, { ...answered(503), readiness: true }),
  ],
  [
    'cost 2 requests over 2 s',
    story({ specs: [container('app')] })
      .add('intendedDisruption', 0, { what: 'kill', pod: 'a' })
      .kill({ closes: 0, exits: 0 })
      .fail([0, 2000], refused),
  ],
])('a pass has the note "%s"', ([note, run]) => {
  expect(run.judge()).toMatchObject({
    verdict: 'pass',
    notes: expect.arrayContaining([expect.stringContaining(note)]),
  });
});

test('a pass that left nothing out, and saw nothing odd, has no note', () => {
  const run = story().stop().drains().add('ledger', 1, { acknowledged: 5, lost: [], repeated: [] });
  run.see('idleTimeout', -1000, 60_000).see('idleTimeout', 5000, 900);
  expect(run.add('served', 500, { route: 'new', status: 200, count: 1, maxMs: 1000 }).judge().notes).toEqual([]);
});

test('over several scenarios, a failure outranks an inconclusive run', () => {
  const worst = (...verdicts) => resultOf(verdicts.map((verdict) => ({ verdict }))).verdict;
  expect([worst(), worst('pass'), worst('pass', 'inconclusive'), worst('inconclusive', 'fail')]).toEqual([
    'inconclusive',
    'pass',
    'inconclusive',
    'fail',
  ]);
});
