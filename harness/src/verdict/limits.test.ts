import { expect, test } from 'vitest';
import { origin, story } from '../result/testing/story.ts';

const limited = (limits) =>
  story({ limits })
    .stop({ exits: 7000 })
    .log(7000, 'shutdown duration_s=2')
    .add('latency', 1, { route: 'new', counts: { 5: 90, 80: 10 } })
    .add('latency', 1, { route: 'bulk', counts: { 900: 100 } });
const audited = (found) => limited({}).add('ledger', 1, { acknowledged: 10, lost: [], repeated: [], ...found });
const write = { key: 'k-1', at: origin + 5050, pod: 'a' };

test('limits that are just kept pass, with a whole ledger and a check that finds nothing', () => {
  expect(limited({ shutdownMs: 2000, headroomMs: 22_900, p99Ms: 80 }).outcome()).toBe('pass');
  expect(audited({}).add('check', 1, { name: 'mine' }).outcome()).toBe('pass');
});

test.for<[string, string, ReturnType<typeof story>]>([
  ['limit-exceeded', 'took 2 s, and the limit is 1.9 s', limited({ shutdownMs: 1900 })],
  ['limit-exceeded', 'before its deadline, and the limit asks for 25 s', limited({ headroomMs: 25_000 })],
  ['limit-exceeded', 'after its deadline', story({ grace: 5, limits: { headroomMs: 0 } }).stop({ exits: 6000 })],
  ['limit-exceeded', 'was 80 ms, and the limit is 79 ms', limited({ p99Ms: 79 })],
  ['check-failed', 'mine: too few', limited({}).add('check', 1, { name: 'mine', problem: 'too few' })],
  ['work-lost', 'The first is k-1, sent to web-a 2 s before its exit.', audited({ lost: [write] })],
  [
    'work-repeated',
    '1 write took effect more than once. The first is k-2.',
    audited({ repeated: [{ key: 'k-2', at: 1 }] }),
  ],
])('%s: %s', ([id, evidence, run]) => {
  expect(run.outcome()).toBe(`fail: ${id}`);
  expect(run.cause().evidence).toContain(evidence);
});

test('an exit that was not seen breaks no limit', () => {
  const run = story({ limits: { shutdownMs: 1000 } }).stop({ exits: 20_000, reason: 'ContainerStatusUnknown' });
  expect(run.outcome()).toBe('inconclusive: missing-evidence');
});
