import { describe, expect, test } from 'vitest';
import { answered, container, cut, ports, raced, refused, story, withBusyHook } from '../../result/testing/story.ts';

// Each row is one bound: a run just within it, and a run just past it. Pod a closes its port 5 s after the first fault.

const sound = (options) => story(options).stop();
const excusesOf = (run) => Object.keys(run.judge().requests.excused).join();

function expectBound(id, verdict, within, past) {
  expect([excusesOf(within), within.judge().verdict]).toEqual([id, verdict]);
  expect(excusesOf(past)).not.toBe(id);
  expect(past.judge().verdict).not.toBe('pass');
}

/** One run on each side, from a function of the value that is bounded. */
const sides = (runOf, within, past) => [runOf(within), runOf(past)];

describe('idle-race', () => {
  const drained = (at, failure, options) => sound(options).drains().fail(at, failure);
  const read = (reuse, more) => raced({ unread: false, ...reuse }, more);
  test.for([
    ['a pod that showed a drain', drained(5000, raced()), sound().fail(5000, raced())],
    ['a retry that succeeded', ...sides((retry) => drained(5000, raced({}, { retry })), 'succeeded', 'failed')],
    [
      'a request that may be repeated',
      ...sides((retry) => drained(5000, raced({}, { retry })), 'succeeded', undefined),
    ],
    ['another pod to try', ...sides((retry) => drained(5000, raced({}, { retry })), 'succeeded', 'not-sent')],
    ['a connection that had served', drained(5000, raced()), drained(5000, raced({}, { reuse: undefined }))],
    [
      'no later request answered',
      ...sides((overtakenMs) => drained(2000, raced({ overtakenMs }, { ms: 3000 })), 100, 101),
    ],
    ['one that was read, for a moment', ...sides((ms) => drained(5000, read({ usualMs: 30 }, { ms })), 5, 6)],
    [
      "a moment, less the agent's stall",
      ...sides((stalledMs) => drained(5000, read({ usualMs: 30, stalledMs }, { ms: 50 })), 45, 44),
    ],
    ['one that was read, and is quick', ...sides((usualMs) => drained(5000, read({ usualMs }, { ms: 50 })), 5, 6)],
    ['one that was read, just before the port closed', ...sides((at) => drained(at, read()), 4500, 4499)],
    ['a quick one that was read, and soon dropped', ...sides((ms) => drained(5000, read({}, { ms })), 500, 501)],
    [
      'a slow one that had only just been read',
      ...sides((ms) => drained(6000, read({ usualMs: 200 }, { ms })), 20, 21),
    ],
    [
      'an unread one on a pod at rest',
      ...sides((unread) => sound().fail(9000, raced({ unread }, { pod: 'b' })), true, false),
    ],
    [
      'the port that showed the drain',
      ...sides(
        (port) =>
          drained(5000, raced({}, { port }), { load: { ports: [...ports, { port: 81, name: 'b', routes: [] }] } }),
        undefined,
        81,
      ),
    ],
  ])('%s', ([, within, past]) => expectBound('idle-race', 'pass', within, past));
});

describe('unproven-drain', () => {
  test.for([
    ['a pod that was not gone at once', ...sides((ms) => sound().abandons(ms).fail(5000, raced()), 51, 50)],
    ['a race that did not last', ...sides((ms) => sound().fail(4900, raced({}, { ms })), 500, 501)],
  ])('%s', ([, within, past]) => {
    expectBound('unproven-drain', 'inconclusive', within, past);
    expect(past.outcome()).toBe('fail: requests-cut');
  });
});

describe('readiness', () => {
  const turned = (at, more, options) => sound(options).fail(at, { ...answered(503), readiness: true, ...more });
  test.for([
    ['a path that no502 chose', ...sides((readiness) => turned(5000, { readiness }), true, undefined)],
    ['a 503', ...sides((status) => turned(5000, { status }), 503, 500)],
    ["gRPC's NOT_SERVING", ...sides((detail) => turned(5000, { status: undefined, detail }), 'NOT_SERVING', 'grpc-14')],
    ['after the signal', ...sides(turned, 4999, 4998)],
    [
      'in a hook that does work',
      ...sides((specs) => turned(100, {}, { specs }), [withBusyHook('app')], [container('app', 5)]),
    ],
    ['a stopping pod', ...sides((pod) => turned(5000, { pod }), 'a', 'b')],
  ])('%s', ([, within, past]) => expectBound('readiness', 'pass', within, past));
});

describe('forced-kill', () => {
  const killed = (at, more) =>
    story()
      .add('intendedDisruption', 0, { what: 'kill', pod: 'a' })
      .kill({ at: 5000, closes: 5000, exits: 5000 })
      .fail(at, { ...refused, ...more });
  test.for([
    ['until the routes have caught up', ...sides(killed, 10_070, 10_071)],
    [
      "on the user's ingress too",
      ...sides((at) => killed(at, { route: 'url', pod: undefined, ...answered(502) }), 10_070, 10_071),
    ],
    ['from the kill', ...sides(killed, 1999, 1998)],
    ['that pod alone', ...sides((pod) => killed(6000, { pod }), 'a', 'b')],
  ])('%s', ([, within, past]) => expectBound('forced-kill', 'pass', within, past));
});

describe('outage', () => {
  const down = (at, what = 'dependency') =>
    sound()
      .add('intendedDisruption', 20_000, { what })
      .fail(at, { pod: 'b', ...answered(500) });
  test.for([
    ['from its start', ...sides(down, 19_999, 19_998)],
    ['until it has settled', ...sides(down, 60_000, 60_001)],
    ['and no other disruption', down(30_000), down(30_000, 'release')],
  ])('%s', ([, within, past]) => expectBound('outage', 'pass', within, past));
});

describe('agent-stall', () => {
  const stalled = (ms, at = 20_500, error = 'timeout') =>
    sound().add('stall', 20_000, { ms }).fail(at, { pod: 'b', error, ms: 1000 });
  test.for([
    ['a long stall', ...sides(stalled, 1000, 999)],
    ['a request that it met', ...sides((at) => stalled(1000, at), 20_999, 21_000)],
    ['a wait', ...sides((error) => stalled(1000, 20_500, error), 'timeout', 'cut')],
  ])('%s', ([, within, past]) => expectBound('agent-stall', 'inconclusive', within, past));
});

describe('late-route', () => {
  const late = (at, more, options, stop) =>
    story(options)
      .stop(stop)
      .fail(at, { ...refused, ...more });
  const slowEndpoints = (at) => story().stop().list('a', 21, true).list('a', 900, false).fail(at, refused);
  test.for([
    ['past the lag', ...sides(late, 3071, 3070)],
    ['past the lag and slow endpoints', ...sides(slowEndpoints, 3301, 3300)],
    ["past kube-proxy's own lag", ...sides((at) => late(at, { route: 'new' }, { lagMs: 1000 }), 2071, 2070)],
    ["never the user's ingress", ...sides((route) => late(9000, { route }), 'gateway', 'url')],
    ['a new connection', ...sides((route) => late(5000, { ...cut, route }), 'new', 'kept')],
    ['sent as the port closed', ...sides((at) => late(at, { error: 'timeout', status: undefined }), 4900, 4899)],
  ])('%s', ([, within, past]) => expectBound('late-route', 'inconclusive', within, past));
});

describe('half-read', () => {
  const refusing = (times, more) => sound().fail(times, { route: 'aimed', ...answered(400), ...more });
  test.for([
    ['a 400', ...sides((status) => refusing(4990, { status }), 400, 503)],
    ['a kept connection', ...sides((route) => refusing(4990, { route }), 'kept', 'new')],
    ['a few requests', ...sides((count) => refusing(Array(count).fill(4990)), 3, 4)],
    ['just before the port closed', ...sides(refusing, 3999, 3998)],
    ['just after', ...sides(refusing, 5999, 6000)],
  ])('%s', ([, within, past]) => {
    expectBound('half-read', 'inconclusive', within, past);
    expect(past.judge().verdict).toBe('fail');
  });
});

describe('rate-limit', () => {
  const limited = (aimsFreely, more) => sound({ load: { aimsFreely } }).fail(5000, { ...answered(429), ...more });
  test.for([
    ['aimed probes that exceed the rate', ...sides(limited, true, false)],
    ['a 429', ...sides((status) => limited(true, { status }), 429, 503)],
    ['a stopping pod', ...sides((pod) => limited(true, { pod }), 'a', 'b')],
  ])('%s', ([, within, past]) => expectBound('rate-limit', 'inconclusive', within, past));
});

describe('starved-node', () => {
  function withIdle(idle = 0, more = {}) {
    const run = sound({ load: more }).add('latency', 0, { route: 'kept', counts: { 10: 100 } });
    for (let at = 0; at < 12_000; at += 1000) run.add('pace', at, { gapMs: 5, idle });
    return run;
  }
  const timeout = { pod: 'b', error: 'timeout', ms: 2000 };
  const noEndpoint = { pod: undefined, error: 'no-endpoint' };
  const probed = (at) => withIdle().event(2000, 'Unhealthy', 'context deadline exceeded').fail(at, noEndpoint);
  const refusal = (at, ms, idle = 0) => withIdle(idle).fail(at, { route: 'url', error: 'refused', ms });
  const crossing = (at, ms, idle = 0) => withIdle(idle).fail(at, raced({ unread: false, usualMs: 40 }, { ms }));
  const shed = ({ maxMs = 1500, idle = 0, pod = 'b' }) =>
    withIdle(idle)
      .add('served', 4500, { route: 'kept', pod, status: 200, count: 1, maxMs })
      .fail(4900, { ...cut, pod, ms: 5 });
  test.for([
    ['a request that crossed a close, once the port may have closed', ...sides((at) => crossing(at, 20), 4900, 4899)],
    ['and ended before its usual time', ...sides((ms) => crossing(5000, ms), 39, 40)],
    ['a refusal after a long wait to be accepted', ...sides((ms) => refusal(2900, ms), 1000, 999)],
    ['that began while the port was open', ...sides((at) => refusal(at, 2500), 4899, 4900)],
    ['with no CPU to spare', ...sides((idle) => refusal(2900, 2500, idle), 0.02, 0.03)],
    ['and only with no idle CPU', ...sides((idle) => crossing(5000, 20, idle), 0, 0.5)],
    ['no idle CPU', ...sides((idle) => withIdle(idle).fail(1000, timeout), 0.029, 0.03)],
    ['a wait', withIdle().fail(1000, timeout), withIdle().fail(1000, { pod: 'b', ...answered(500) })],
    [
      'a pod that was still there',
      ...sides((at) => withIdle().fail(at, { ...timeout, route: 'kept', pod: 'a' }), 4899, 4900),
    ],
    [
      'an empty Service after a timeout',
      ...sides((at) => withIdle().fail(1000, timeout).fail(at, noEndpoint), 18_000, 18_001),
    ],
    [
      'and for as long as the node stays full',
      ...sides((at) => withIdle().fail(1000, timeout).fail([11_000, at], noEndpoint), 26_000, 26_001),
    ],
    ["an empty Service after a probe's timeout", ...sides(probed, 17_000, 17_001)],
    ['a kept request that was overdue', ...sides((ms) => withIdle().fail(4900, { ...cut, ms }), 50, 49)],
    [
      'and slower than any of the mix',
      ...sides((ms) => withIdle(0, { slowestMs: 1500 }).fail(3600, { ...cut, ms }), 1500, 1499),
    ],
    [
      'a new connection that had queued',
      ...sides((ms) => withIdle().fail(3000, { error: 'cut', status: 502, ms }), 1000, 999),
    ],
    [
      'for longer than any did with CPU to spare',
      ...sides(
        (ms) =>
          withIdle()
            .add('served', 20_000, { route: 'new', status: 200, count: 1, maxMs: 2000 })
            .fail(3000, { error: 'cut', status: 502, ms }),
        2000,
        1999,
      ),
    ],
    [
      'unless that one met the end of the backlog',
      ...sides(
        (at) =>
          withIdle()
            .add('served', at, { route: 'new', status: 200, count: 1, maxMs: 2000 })
            .fail(3000, { error: 'cut', status: 502, ms: 1500 }),
        13_999,
        14_000,
      ),
    ],
    ['a quick cut by a pod that is far behind', ...sides((maxMs) => shed({ maxMs }), 1000, 999)],
    ['with no CPU to spare', ...sides((idle) => shed({ idle }), 0, 0.5)],
    ['and that is not stopping', ...sides((pod) => shed({ pod }), 'b', 'a')],
  ])('%s', ([, within, past]) => {
    expect([within.judge().verdict, within.judge().requests.failed]).toEqual(['inconclusive', 0]);
    expect(excusesOf(within)).toBe('starved-node');
    expect(past.judge().verdict).toBe('fail');
  });

  test('what a forced kill cuts is still expected', () => {
    const run = withIdle().add('intendedDisruption', 0, { what: 'kill', pod: 'a' });
    expect(run.fail(0, { error: 'cut', status: 502, ms: 1200 }).outcome()).toBe('pass');
  });
});

describe('lost-node', () => {
  const lost = (pod = 'b') => sound().add('event', 58_000, { pod, reason: 'NodeNotReady', message: '' });
  const met = (failure) => (at) => lost().fail(at, { pod: 'b', ...failure });
  const noEndpoint = { pod: undefined, error: 'no-endpoint' };
  test.for([
    ['a wait in vain while it was silent', ...sides(met({ error: 'timeout' }), 3000, 2999)],
    ['a refusal once it is not ready', ...sides(met(refused), 58_000, 57_000)],
    ['and no ready pod', ...sides(met(noEndpoint), 58_000, 57_000)],
    ['by a pod on that node', ...sides((pod) => lost(pod).fail(59_000, { pod: 'b', ...refused }), 'b', 'a')],
    ['not a wrong answer', ...sides((failure) => met(failure)(59_000), refused, answered(500))],
  ])('%s', ([, within, past]) => {
    expectBound('lost-node', 'inconclusive', within, past);
    expect(past.judge().verdict).toBe('fail');
  });

  test.for([
    ['a rollout that is stuck', () => sound().add('halt', 59_000, { why: 'stuck', reason: 'Not ready.' })],
    ['a container that the node took with it', () => story().stop({ code: 255 })],
  ])('%s is not held against the workload', ([, runOf]) => {
    expect(runOf().judge().verdict).toBe('fail');
    expect(runOf().event(58_000, 'NodeNotReady').outcome()).toBe('inconclusive: missing-evidence');
  });

  test('a run in which nothing failed is no pass', () => {
    expect([sound().outcome(), lost().outcome()]).toEqual(['pass', 'inconclusive: missing-evidence']);
  });
});

describe('unhealthy-at-rest', () => {
  const erring = (at) => sound().fail(at, { pod: 'b', ...answered(500) });
  const sharing = (count) =>
    sound()
      .fail(Array(10).fill(61_000), { pod: 'b', ...answered(500) })
      .fail(Array(count).fill(5100), answered(500));
  const warming = (at) =>
    erring(61_000)
      .start('c', 0)
      .fail([1100, 1200, 1300, at], { pod: 'c', ...answered(404) });
  test.for([
    ['before the first fault', ...sides(erring, -2, -1)],
    ['after the last has settled', ...sides(erring, 60_001, 60_000)],
    ['as often as on steady pods', ...sides(sharing, 30, 31)],
    ['a new pod that is no longer warming', ...sides(warming, 2801, 2800)],
  ])('%s', ([, within, past]) => {
    expect([within.outcome(), past.judge().verdict]).toEqual(['inconclusive: unhealthy-baseline', 'fail']);
  });
});
