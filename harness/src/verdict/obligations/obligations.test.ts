import { expect, test } from 'vitest';
import { refused, ports, story } from '../../result/testing/story.ts';

const sound = (options) => story(options).stop();

const withBulk = (count) =>
  sound()
    .add('load', -1000, { rate: 300, bulkRate: 100, request: 'GET /', ports })
    .add('served', 1, { route: 'bulk', status: 200, count, maxMs: 1 })
    .add('pace', 10_000, { gapMs: 4 });

const eased = (count) => sound().add('eased', 1, { count }).add('pace', 8000, { gapMs: 4 });
const rolledTo = (image) => sound().without('fault').add('fault', 0, { name: 'rollout', image });

test.for([
  ['stops before the end', sound().without('end')],
  ['No fault was applied', sound().without('fault')],
  ['"rollout" disturbed no pod', story()],
  ['"second" disturbed no pod', sound().add('fault', 30_000, { name: 'second' })],
  ['No request was sent', sound().without('served')],
  ['load ended before the last fault', sound().without('served').serve('a', -1900)],
  ['exit code of web-a was not seen', story().stop({ code: 137, reason: 'ContainerStatusUnknown' })],
  ['no acknowledged write', sound().add('ledger', 1, { acknowledged: 0, lost: [], repeated: [] })],
  ['The watch expired', sound().add('gap', 1, { reason: 'The watch expired.' })],
  [
    '2 requests could not be sent on time. The agent stalled for 1.5 s',
    sound().add('unsent', 1, { count: 2 }).add('stall', 1, { ms: 1500 }),
  ],
  ['Only 499 of 1,000 bulk requests', withBulk(499)],
  ['the cluster was running late', sound().fail(5200, refused)],
  ['was interrupted', sound().add('halt', 1, { why: 'interrupted', reason: 'The run was interrupted.' })],
  ['No pod of the workload was seen', story({ hasService: false }).without('pod')],
  ['No load was started', sound().without('load')],
  [
    'No request on the route kept reached port b',
    sound({ load: { ports: [...ports, { port: 81, name: 'b', routes: ['kept'] }] } }),
  ],
  ['The ingress answered 308', sound().add('served', -500, { route: 'url', status: 308, count: 9, maxMs: 1 })],
  ['sent 5% fewer requests', eased(151)],
  ['web-c had not been up for 5 s', sound().start('c', 64_001)],
  ['was to app:2, and a pod still ran app:1', rolledTo('app:2')],
  ['No latency was measured', sound({ limits: { p99Ms: 100 } })],
  ['No shutdown was seen', story({ limits: { shutdownMs: 100 } }).start('c', 0)],
])('a run is inconclusive with the reason "%s"', ([reason, run]) => {
  expect(run.outcome()).toBe('inconclusive: missing-evidence');
  expect(run.cause().evidence).toContain(reason);
});

test.for([
  ['half of the bulk load was sent', withBulk(500)],
  ['a twentieth of the probes was eased', eased(150)],
  ['a new pod stayed up for 5 s', sound().start('c', 64_000)],
  ['the pods ended on the image, from a mirror', rolledTo('mirror.test/app:1')],
])('it is enough that %s', ([, run]) => expect(run.outcome()).toBe('pass'));

test('more replicas are advised for a slow service, and not on a full node', () => {
  expect(eased(151).cause().fix).toContain('more replicas');
  const { evidence, fix } = eased(151).add('pace', 1, { gapMs: 4, idle: 0 }).cause();
  expect(evidence).toContain('no CPU to spare');
  expect(fix).toBe('Run again. If it recurs, give the machine less to do, or lower --rate or --load.');
});

test('a broken environment is named, also beside a baseline that failed', () => {
  const broken = () => sound().add('halt', 1, { why: 'environment', reason: 'The image is missing.' });
  expect(broken().cause()).toMatchObject({ id: 'environment', evidence: 'The image is missing.' });
  expect(broken().fail(-1000, refused).outcome()).toBe('inconclusive: unhealthy-baseline, environment');
});
