import { expect, test } from 'vitest';
import { refused, story } from '../result/testing/story.ts';

const sound = (options) => story(options).stop();

const withBulk = (count) =>
  sound()
    .add('load', -1000, { rate: 300, bulkRate: 100, request: 'GET /' })
    .add('served', 1, { route: 'bulk', status: 200, count, maxMs: 1 })
    .add('pace', 10_000, { gapMs: 4 });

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
  ['Only 400 of 1,000 bulk requests', withBulk(400)],
  ['the cluster was running late', sound().fail(5200, refused)],
  ['was interrupted', sound().add('halt', 1, { why: 'interrupted', reason: 'The run was interrupted.' })],
  ['No latency was measured', sound({ limits: { p99Ms: 100 } })],
  ['No shutdown was seen', story({ limits: { shutdownMs: 100 } }).start('c', 0)],
])('a run is inconclusive with the reason "%s"', ([reason, run]) => {
  expect(run.outcome()).toBe('inconclusive: missing-evidence');
  expect(run.cause().evidence).toContain(reason);
});

test('bulk load that was mostly sent, or held back with the probes, is enough', () => {
  expect([withBulk(600).outcome(), withBulk(400).add('eased', 1, { count: 1 }).outcome()]).toEqual(['pass', 'pass']);
});

test('a broken environment is named, also beside a baseline that failed', () => {
  const broken = () => sound().add('halt', 1, { why: 'environment', reason: 'The image is missing.' });
  expect(broken().cause()).toMatchObject({ id: 'environment', evidence: 'The image is missing.' });
  expect(broken().fail(-1000, refused).outcome()).toBe('inconclusive: unhealthy-baseline, environment');
});
