import { expect, test } from 'vitest';
import { answered, container, cut, lagging, refused, story, withBusyHook } from '../result/testing/story.ts';

const sound = (options) => story(options).stop();
const viaService = { route: 'new', pod: undefined };
const reset = { ...cut, detail: 'ECONNRESET' };
const timeout = { error: 'timeout', ms: 1000 };
const readiness = (status) => ({ ...answered(status), readiness: true });
const withHelper = (app, helper) => story({ specs: [container('app', app), container('helper', helper)] });
const forced = () => story().add('intendedDisruption', 0, { what: 'kill', pod: 'a' }).kill({ closes: 0, exits: 0 });
const starved = () =>
  [-1000, 0, 1000, 5000, 6000].reduce((told, at) => told.add('pace', at, { gapMs: 5, idle: 0 }), sound());
const doubtful = 'inconclusive: missing-evidence';

test.for([
  ['refusals within the lag', 'fail: routing-lag', lagging()],
  [
    'a refusal through the Service, which hides the pod',
    'fail: routing-lag',
    story()
      .stop({ closes: 100 })
      .fail(500, { ...viaService, error: 'refused' }),
  ],
  [
    "a real ingress's 502, however late",
    'fail: routing-lag',
    sound().fail(20_000, { route: 'url', pod: undefined, ...answered(502) }),
  ],
  [
    'resets from the queue of a listener that closed within the lag',
    'fail: routing-lag',
    lagging()
      .fail(-200, { ...reset, ms: 300 })
      .fail(-200, { error: 'cut', status: 502, ms: 300 }),
  ],
  [
    'a request that was read and dropped, beside the lag',
    'fail: routing-lag, requests-cut',
    lagging().fail(-200, { ...cut, ms: 300 }),
  ],
  ['a timeout on a node with no idle CPU', doubtful, starved().fail(-500, { ...timeout, pod: 'b' })],
  ['the same with CPU to spare', 'fail: unexplained', sound().fail(-500, { ...timeout, pod: 'b' })],
  [
    'no ready pod after a probe timed out on such a node',
    doubtful,
    starved()
      .event(1000, 'Unhealthy', 'context deadline exceeded')
      .fail(1500, { pod: undefined, error: 'no-endpoint' }),
  ],
  [
    'the reset of its queue after timeouts there',
    doubtful,
    starved()
      .fail(0, timeout)
      .fail(5000, { ...reset, ms: 1200 }),
  ],
  ['a cut on a node with no idle CPU', 'fail: requests-cut', starved().fail(4900, { ...cut, ms: 200 })],
  ['resets with no lag', 'fail: requests-cut', sound().fail(4900, { ...reset, ms: 200 })],
  [
    'a refusal before a late watch reports the deletion',
    'fail: routing-lag',
    story({ specs: [container('app')] })
      .stop({ closes: 50, late: 900 })
      .fail([100, 1000], refused),
  ],
  [
    'a reset of a connection that a late kube-proxy sent to the pod',
    doubtful,
    sound().fail(4700, { ...reset, ...viaService, ms: 300 }),
  ],
  ['a refusal past the lag', doubtful, sound().fail(5100, refused)],
  [
    'a refusal that seems within the lag only because the watch was late',
    doubtful,
    story({ specs: [container('app', 4)], lagMs: 3500 })
      .stop({ closes: 4000, late: 900 })
      .fail(4200, refused),
  ],
  [
    'a refusal after a sleep whose failure was not reported',
    'fail: routing-lag',
    story().stop({ closes: 100 }).fail(2900, refused),
  ],
  [
    'a timeout while the agent stood still',
    doubtful,
    sound()
      .add('stall', 20_000, { ms: 2000 })
      .fail(20_500, { pod: 'b', ...timeout }),
  ],
  ['errors after the signal', 'fail: errors-while-draining', sound().fail(5100, answered(500))],
  ['errors while the hook sleeps', 'fail: unexplained', sound().fail(2000, answered(500))],
  [
    'errors during a hook that does work',
    'fail: errors-while-draining',
    sound({ specs: [withBusyHook('app')] }).fail(2000, answered(503)),
  ],
  [
    'errors that an undisturbed pod gives too',
    'fail: unexplained',
    sound()
      .fail(5100, answered(500))
      .fail(9000, { pod: 'b', ...answered(500) }),
  ],
  [
    'timeouts that an undisturbed pod gives too',
    'fail: unexplained',
    sound()
      .fail(4500, { route: 'kept', ...timeout })
      .fail(9000, { pod: 'b', ...timeout }),
  ],
  [
    'errors unlike those of an undisturbed pod',
    'fail: errors-while-draining, unexplained',
    sound()
      .fail(5100, answered(503))
      .fail(9000, { pod: 'b', ...answered(404) }),
  ],
  [
    'errors that go on at rest',
    'inconclusive: unhealthy-baseline',
    sound()
      .fail(5100, answered(500))
      .fail(61_000, { pod: 'b', ...answered(500) }),
  ],
  ['a 503 from readiness', 'pass', sound().fail(5100, readiness(503))],
  [
    'a 503 from readiness, through the Service, that a hook brought on',
    'pass',
    sound({ specs: [withBusyHook('app')] })
      .see('ready', 900, 503)
      .fail(100, { ...viaService, ...readiness(503) }),
  ],
  [
    "an ingress's 502 for the readiness path",
    'fail: routing-lag',
    sound().fail(5100, { route: 'url', pod: undefined, ...readiness(502) }),
  ],
  [
    'refusals by a new pod',
    'fail: ready-too-early',
    sound()
      .start('c', 0, { opens: 9000 })
      .fail([1100, 8000], { pod: 'c', ...refused }),
  ],
  [
    'refusals by a new pod, through the Service',
    'fail: ready-too-early',
    sound()
      .start('c', 0, { opens: 9000 })
      .fail(7000, { ...viaService, error: 'refused' }),
  ],
  [
    'errors of a new pod at a low rate',
    'fail: ready-too-early',
    sound()
      .start('c', 0, { serves: 9000 })
      .fail([3000, 6000], { pod: 'c', ...answered(503) }),
  ],
  [
    'an error of a new pod that had served',
    'fail: unexplained',
    sound()
      .start('c', 0)
      .fail(9000, { pod: 'c', ...answered(503) }),
  ],
  [
    'errors once a helper has left',
    'fail: sidecar-order',
    withHelper(5)
      .stop({ others: { helper: [100] } })
      .fail([1800, 5100], answered(500)),
  ],
  [
    'errors at the signal, long after a helper left',
    'fail: errors-while-draining',
    withHelper(5)
      .stop({ others: { helper: [100] } })
      .fail(5100, answered(500)),
  ],
  [
    'errors from before the exit of a helper that had the same signal',
    'fail: errors-while-draining',
    withHelper(5, 5)
      .stop({ exits: 9000, others: { helper: [8000] } })
      .fail(5050, answered(500)),
  ],
  ...[
    [true, 'fail: sidecar-order'],
    [false, 'fail: errors-while-draining'],
  ].map(([internal, outcome]) => [
    `errors as a helper with the same signal exits, with ${internal ? 'a' : 'no'} socket between them`,
    outcome,
    withHelper(5, 5)
      .stop({ exits: 9000, others: { helper: [5020] } })
      .add('sockets', 100, { internal })
      .fail(5050, answered(500)),
  ]),
  [
    'refusals by a proxy that left before its application',
    'fail: sidecar-order',
    story({ specs: [container('app', 5), container('helper')], serving: 'helper' })
      .stop({ closes: 50, exits: 5500, others: { helper: [100] } })
      .fail(200, refused),
  ],
  [
    'cuts by a kill',
    'fail: signal-ignored',
    story()
      .kill()
      .fail(29_990, { ...cut, ms: 20 }),
  ],
  [
    "a proxy's errors at the kill of its application",
    'fail: signal-ignored',
    story({ specs: [container('app', 5), container('helper', 0, { sidecar: true })], serving: 'helper' })
      .kill()
      .add('process', 28_500, { pod: 'a', container: 'app', command: 'sh', handlesSignal: false })
      .fail(30_000, answered(502)),
  ],
  [
    'refusals while a container restarts',
    'fail: oom-killed',
    sound()
      .crash('b', 20_000, 'OOMKilled')
      .fail(20_500, { pod: 'b', ...refused }),
  ],
  [
    'an error of a pod that was killed before the test',
    'fail: unexplained',
    sound()
      .crash('b', -6000, 'OOMKilled')
      .fail(9000, { pod: 'b', ...answered(500) }),
  ],
  [
    'an empty Service',
    'fail: no-capacity',
    sound()
      .stop({ pod: 'b' })
      .fail(500, { ...viaService, error: 'refused' }),
  ],
  [
    'what a forced kill costs',
    'pass',
    forced()
      .fail(-10, { ...cut, ms: 20 })
      .fail(2900, refused),
  ],
  ['a refusal long after a forced kill', doubtful, forced().fail(40_000, { ...viaService, error: 'refused' })],
  [
    'errors during an outage',
    'pass',
    sound()
      .add('intendedDisruption', 0, { what: 'dependency' })
      .fail(9000, { pod: 'b', ...answered(500) }),
  ],
  [
    'errors during an outage that began as the fault before it settled',
    'pass',
    sound()
      .add('settled', 0)
      .add('intendedDisruption', 0, { what: 'dependency' })
      .fail(9000, { pod: 'b', ...answered(500) }),
  ],
  ['an error before any fault', 'inconclusive: unhealthy-baseline', sound().fail(-1000, answered(500))],
])('%s: %s', ([, outcome, run]) => {
  expect(run.outcome()).toBe(outcome);
});
