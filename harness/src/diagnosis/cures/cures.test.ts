import { expect, test } from 'vitest';
import { answered, container, cut, lagging, ports, refused, story } from '../../result/testing/story.ts';
import { stacks } from './stacks.ts';

const running = (run, ...programs) =>
  run.add('processTree', -3000, {
    container: 'app',
    processes: programs.map((each, depth) => ({ depth, programs: each.split(' ') })),
  });
const exitsAtOnce = (options?, stop?) =>
  story(options)
    .stop({ exits: 5010, ...stop })
    .abandons()
    .fail(5000, cut);
const givesUp = (options?) =>
  story({ load: { slowestMs: 4000 }, ...options })
    .stop({ exits: 7100 })
    .fail(4000, { ...cut, ms: 3000 });

const shownBy = {
  NestJS: (run) => running(run, 'node main.js').log(-5000, '[Nest] 1  - LOG [NestApplication] started'),
  Fastify: (run) => running(run, 'node a.js').log(-5000, '{"level":30,"msg":"Server listening at http://0.0.0.0:80"}'),
  Node: (run) => running(run, 'tini', 'node a.js'),
  'Spring Boot': (run) => running(run, 'java').log(-5000, ' :: Spring Boot ::  (v4.0.0)'),
  gunicorn: (run) => running(run, 'python3 gunicorn', 'python3 gunicorn'),
  uvicorn: (run) => running(run, 'python3 uvicorn'),
  Puma: (run) => running(run, 'puma'),
  Kestrel: (run) =>
    run.add('load', -2000, { rate: 300, bulkRate: 0, request: 'GET /', ports, server: 'Kestrel', slowestMs: 4000 }),
  'PHP-FPM': (run) => running(run, 'php-fpm8.3', 'php-fpm8.3'),
  nginx: (run) => running(run, 'nginx', 'nginx'),
  HAProxy: (run) => running(run, 'haproxy'),
  Go: (run) => running(run, 'server').log(-5000, '2027/01/01 main.go:20: listening'),
};

test.for(stacks)(
  '$name gets its own line for a drain and for its timeout, and the same cause',
  ({ name, drain, timeout }) => {
    expect(shownBy[name](exitsAtOnce()).cause()).toMatchObject({
      id: 'requests-cut',
      fix: expect.stringContaining(drain.replace('PORT', '8080')),
    });
    const setting =
      typeof timeout === 'function' ? timeout(25) : timeout ? `${timeout.flag} 25` : 'drain timeout to 25 s';
    expect(shownBy[name](givesUp()).cause()).toMatchObject({
      id: 'requests-cut',
      fix: expect.stringContaining(setting),
    });
  },
);

const noEndpoint = { error: 'no-endpoint', pod: undefined };
const emptied = (options) =>
  story({ replicas: 1, ...options })
    .stop()
    .stop({ pod: 'b' })
    .start('c', 2000)
    .fail(1000, noEndpoint);
const viaUrl = { route: 'url', pod: undefined };
const loadedUntil = (run, at) => run.add('pace', at, { gapMs: 5 });

test.for([
  [
    'npm that died of the signal',
    /Start the server itself/,
    running(exitsAtOnce({}, { code: 143 }), 'npm', 'sh', 'node a.js'),
  ],
  [
    'npm, when it waited for a server that exits at once',
    /^(?![^]*npm)[^]*In Node/,
    running(exitsAtOnce(), 'npm', 'sh', 'node a.js'),
  ],
  [
    'a shell under an init',
    /put exec before the command that starts java/,
    running(exitsAtOnce(), 'tini', 'sh', 'java'),
  ],
  ['a primary', /wait for its workers/, running(exitsAtOnce(), 'node a.js', 'node a.js')],
  [
    'a server that already warns',
    /^On SIGTERM, stop accepting/,
    exitsAtOnce().see('keepalive', 0, 'on').see('keepalive', 5000, 'off'),
  ],
  ['gRPC', /^On SIGTERM, send GOAWAY[^\n]*$/, running(exitsAtOnce({ load: { protocols: ['grpc'] } }), 'node a.js')],
  [
    'a drain timeout below a request of 90 s',
    /timeout to 95 s[^]*Seconds: 105/,
    givesUp({ load: { slowestMs: 90_000 } }),
  ],
  [
    'one replica of an autoscaler',
    /^In hpa.yaml:5:\n {2}minReplicas: 2$/,
    emptied({ autoscaler: { place: 'hpa.yaml:5', field: 'minReplicas' } }),
  ],
  ['one replica with a volume', /first do without the claim data/, emptied({ exclusiveClaim: 'data' })],
  [
    'an ingress that lagged by 25 s',
    /seconds: 27 /,
    loadedUntil(lagging().fail([10_000, 25_000], { ...viaUrl, ...answered(502) }), 60_000),
  ],
  [
    'an ingress that timed out on a pod that was gone',
    /seconds: 22 /,
    loadedUntil(
      story()
        .stop()
        .fail([9000, 20_000], { ...viaUrl, error: 'timeout', ms: 10_000 }),
      60_000,
    ),
  ],
  [
    'a route that never recovered',
    /^(?![^]*(sleep|seconds:))[^]*cluster IP/,
    loadedUntil(lagging().fail([10_000, 59_500], { ...viaUrl, ...answered(502) }), 60_000),
  ],
  [
    'a slow baseline',
    /--request-timeout 60s/,
    story()
      .without('fault')
      .add('halt', -1000, { why: 'unhealthy', reason: '', failure: { error: 'timeout', ms: 10_000 } }),
  ],
  ['a baseline of 401', /--header/, story().fail(-1000, answered(401))],
])('the cure for %s', ([, fix, run]) => {
  expect(run.cause().fix).toMatch(fix);
});

test.for([502, 503])(
  "a proxy's %d after the application's exit is routing lag, and the application gets the longer sleep",
  (status) => {
    const run = story({ specs: [container('app'), container('helper', 5)], serving: 'helper' })
      .stop({ exits: 100, closes: 5000, others: { helper: [5500] } })
      .fail([300, 2000], answered(status));
    expect(run.outcome()).toBe('fail: routing-lag');
    expect(run.cause().fix).toMatch(/"helper"[^]*seconds: 10 [^]*"app"[^]*seconds: 15 /);
  },
);

test("a dependency's lost pod is named, and a pod that was stopping just then is not blamed", () => {
  const run = story().stop().add('dependencyLost', 4000, { name: 'db-0', how: 'deleted' });
  run
    .fail([4500, 9000], { pod: 'b', ...answered(500) })
    .fail([5100, 5110, 5120, 5130, 5140, 5150, 5160], answered(500));
  expect(run.outcome()).toBe('fail: unexplained');
  expect(run.cause().evidence).toBe(
    '9 requests failed (9 × 500). That began when db-0, a pod of another workload, was deleted.',
  );
});

test("a fix asks for the policy's sleep and grace period, and with none recorded for the standard's", () => {
  const fixUnder = (policy) => lagging().add('settings', 0, { lagMs: 3000, limits: {}, policy }).cause().fix;
  expect(fixUnder(undefined)).toMatch(/seconds: 10 [^]*Seconds: 60/);
  expect(fixUnder({ sleepSeconds: 15, graceSeconds: 90 })).toMatch(/seconds: 15 [^]*Seconds: 90/);
  expect(fixUnder({ sleepSeconds: 6, graceSeconds: 30 })).toMatch(/^(?![^]*GracePeriod)[^]*seconds: 6 /);
});

test('a sentence about several pods gives their range', () => {
  const run = lagging()
    .start('c', 0)
    .stop({ pod: 'b', at: 10_000, closes: 11_500 })
    .fail(12_500, { pod: 'b', ...refused });
  expect(run.cause().evidence).toContain(
    'stopped listening 0.1 to 1.5 s after deletion, and the gateway sent to them for 1 to 2.8 s more',
  );
});

test('an early kill that the runtime gave no reason is put down to memory if the same container of another pod ran out', () => {
  const killed = { exits: 7000, code: 137 };
  const run = story()
    .start('c', 0)
    .stop({ ...killed, reason: 'OOMKilled' })
    .stop({ ...killed, pod: 'b', reason: 'Error' });
  expect(run.outcome()).toBe('fail: oom-killed');
});
