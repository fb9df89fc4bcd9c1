import { expect, test } from 'vitest';
import { answered, container, cut, lagging, refused, story, withBusyHook } from '../result/testing/story.ts';

const noEndpoint = { pod: undefined, error: 'no-endpoint' };
const emptied = (workload) => story(workload).stop().stop({ pod: 'b' }).start('c', 2000).fail(500, noEndpoint);
const cold = (specs) =>
  story({ specs })
    .stop()
    .start('c', 0, { opens: 4000 })
    .fail([1000, 3500], { pod: 'c', ...refused });

test('routing lag has its times, its place and its YAML', () => {
  expect(lagging().cause()).toEqual({
    id: 'routing-lag',
    evidence: '1 of 1 pod stopped listening 0.1 s after deletion, and the gateway sent to it for 2.8 s more (3 × 502).',
    fix: 'In web.yaml:14, container "app":\n  lifecycle: { preStop: { sleep: { seconds: 10 } } }\nIn web.yaml:12:\n  terminationGracePeriodSeconds: 60',
  });
});

test.for([
  [
    'a longer grace period, when the sleep would use it up',
    'web.yaml:12:\n  terminationGracePeriodSeconds: 60',
    lagging({ grace: 12 }),
  ],
  ['a sleep that covers a long lag', /seconds: 72 [^]*Seconds: 97/, lagging({ lagMs: 70_000 })],
  ['a sleep before a hook that does work', 'before it does anything else', lagging({ specs: [withBusyHook('app')] })],
  ['a Service that drops terminating pods', 'publishNotReadyAddresses', lagging({ listsUnready: true })],
  ['a rolling update for Recreate', /:5:\n {2}strategy: .*maxUnavailable: 0/, emptied({ strategy: 'Recreate' })],
  ['a second replica', /:5:\n {2}replicas: 2$/, emptied({ replicas: 1 })],
  ['a surge for a DaemonSet', 'updateStrategy', emptied({ type: 'DaemonSet', replicas: undefined })],
  [
    'no strategy, when a pod lost its readiness by itself',
    'why their readiness probe failed',
    story().stop().list('b', 1000, false).list('b', 3000, true).fail(2000, noEndpoint),
  ],
  [
    'a readiness probe',
    'readinessProbe: { tcpSocket: { port: 8080 }',
    cold([container('app', 5, { hasReadinessProbe: false })]),
  ],
  ['a better readiness probe', 'Make the readiness probe fail until', cold([container('app', 5)])],
  [
    'a native sidecar',
    /web.yaml:30[^]*restartPolicy: Always/,
    story({ specs: [container('app', 5), container('helper')] })
      .stop({ others: { helper: [100] } })
      .fail(200, answered(500)),
  ],
  [
    'a goodbye for streams',
    'close frame',
    story()
      .stop()
      .fail(5000, { ...cut, detail: 'missing-goodbye' }),
  ],
  [
    'a longer sleep, when only the queue was reset',
    /outlast the lag and the queue[^]*seconds: 10/,
    story().stop({ closes: 5900 }).hold('reset', 5900).fail(2900, { error: 'cut', status: 502, ms: 3000 }),
  ],
  [
    "the server's own timeout, when it drained for a while",
    'drain timeout to 25 s',
    story()
      .stop({ exits: 7000 })
      .fail(3000, { ...cut, ms: 4000 }),
  ],
  [
    'a drain, when it stopped and cut at once',
    'wait for the requests in flight',
    story()
      .stop()
      .fail(3000, { ...cut, ms: 2000 }),
  ],
  [
    'minReadySeconds, when a new pod lost its readiness again',
    /:5:\n {2}minReadySeconds: 6$/,
    story()
      .stop()
      .stop({ pod: 'b' })
      .start('c', 0)
      .state('c', 4000, { ready: false })
      .list('c', 4000, false)
      .list('c', 9000, true)
      .fail(5000, noEndpoint),
  ],
  [
    'to keep serving what the old version did',
    'go on serving what the old one did',
    story()
      .stop()
      .state('c', 0, { specs: [container('app', 5)] })
      .fail([1000, 9000], { pod: 'c', ...answered(404) }),
  ],
  [
    'worded for the image, when nothing else shows the stack',
    'gunicorn drains',
    story({ runs: 'shop:1 gunicorn' }).stop().fail(5000, cut),
  ],
])('the fix is %s', ([, fix, run]) => {
  expect(run.cause().fix).toMatch(fix);
});

test.for([
  ['no pod was ready for 3 s (1 × no-endpoint)', emptied()],
  ['for 2.5 s after counting as ready', cold([container('app', 5)])],
  [
    'errors from 0.2 s after SIGTERM (2 × 500, 1 × 503)',
    story().stop().fail(5199, answered(503)).fail([5300, 5400], answered(500)),
  ],
  [
    'errors from 3 s before SIGTERM, in the hook',
    story({ specs: [withBusyHook('app')] })
      .stop()
      .fail(1999, answered(500)),
  ],
  [
    'of web-b exited with 1',
    story()
      .stop()
      .crash('b', 9000, 'Error', 1)
      .fail(9000, { pod: 'b', ...cut }),
  ],
  [
    'no pod was seen to cause them',
    story()
      .stop()
      .fail(30_000, { route: 'new', pod: undefined, ...answered(500) }),
  ],
])('the evidence says "%s"', ([evidence, run]) => {
  expect(run.cause().evidence).toContain(evidence);
});
