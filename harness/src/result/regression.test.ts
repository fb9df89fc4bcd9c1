import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { failing, inconclusive, passing, runOf } from '../report/testing/runs.ts';
import { compare, sampleOf } from './regression.ts';

function against(current, ...others) {
  const { result, findings } = runOf(current, ...others);
  const [sample, ...samples] = findings.map(sampleOf);
  return compare(result.scenarios[0], sample, samples.filter(Boolean));
}

const draining = (ms, options) => passing({ drainsMs: [ms, ms, ms], ...options });
const today = { day: 20 };

test('a slower shutdown fails', () => {
  const { result, trend } = against(draining(5000, today), draining(1000));
  expect(result).toMatchObject({ verdict: 'fail', causes: [{ id: 'regression' }] });
  expect(result.causes[0].evidence).toContain('Shutdown time went from 1 s to 5 s, with a tolerance of 0.5 s.');
  expect(trend.limits).toEqual({ shutdown: 1500, headroom: 22_000 });
});

test('less headroom fails, though the shutdown is as quick', () => {
  const { causes } = against(passing({ ...today, graceSeconds: 20 }), passing()).result;
  expect(causes[0].evidence).toBe(
    'The median pod, against 1 run that passed: Headroom went from 23.5 s to 13.5 s, with a tolerance of 1.5 s.',
  );
});

test.each([
  ['a quicker shutdown', draining(1000, today), draining(5000), 'pass'],
  ['one slow pod of three', passing({ ...today, drainsMs: [1000, 1000, 6000] }), passing(), 'pass'],
  ['a second more, when it is exact', draining(2000, today), draining(1000), 'fail'],
  [
    'a second more, when it is observed',
    draining(2000, { ...today, logged: false }),
    draining(1000, { logged: false }),
    'pass',
  ],
  ['a fifth more of a long drain', draining(12_000, today), draining(10_000), 'pass'],
  [
    'a change within the scatter of earlier pods',
    draining(6000, today),
    passing({ drainsMs: [1000, 3000, 5000] }),
    'pass',
  ],
])('weighs %s', (_, current, earlier, verdict) => expect(against(current, earlier).result.verdict).toBe(verdict));

test("jitter and the kubelet's rounding never fail a run", async () => {
  const run = fc.array(fc.nat(450), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.property(fc.nat(8000), fc.boolean(), fc.array(run, { minLength: 2, maxLength: 5 }), (usualMs, logged, runs) => {
      const entries = runs.map((jitter, index) =>
        passing({ day: 20 - index, logged, drainsMs: jitter.map((ms) => usualMs + ms) }),
      );
      expect(against(...entries).result).toMatchObject({
        verdict: 'pass',
        notes: expect.arrayContaining([expect.stringMatching(/^No regression/)]),
      });
    }),
    { seed: 502 },
  );
});

test('the yardstick is the median of the last ten passes', () => {
  const earlier = Array.from({ length: 19 }, (_, day) => draining(day < 12 ? 9000 : 1000, { day }));
  const { result, trend } = against(draining(9000, today), ...earlier.toReversed());
  expect(result.causes[0].evidence).toContain('against 10 runs that passed: Shutdown time went from 1 s to 9 s');
  expect(trend.earlier).toHaveLength(19);
});

test.each([
  ['another scenario', draining(9000, today), passing({ name: 'api' })],
  ['an inconclusive run', draining(9000, today), inconclusive()],
  ['a run that failed', draining(9000, today), failing()],
  ['pods that were killed on purpose', draining(9000, today), passing({ killedOnPurpose: true })],
  ['a run that came later', draining(9000), passing(today)],
  ['itself', passing(), passing()],
  ['a run, when its own pods were killed on purpose', draining(9000, { ...today, killedOnPurpose: true }), passing()],
])('nothing is compared with %s', (_, current, earlier) => {
  const { verdict, notes } = against(current, earlier).result;
  expect([verdict, notes[0]]).toEqual(['pass', expect.stringMatching(/^Nothing was compared/)]);
});

test('an inconclusive run stays so, and a failure keeps its root cause first', () => {
  const slow = { ...today, drainsMs: [9000] };
  expect(against(inconclusive(slow), passing()).result.verdict).toBe('inconclusive');
  expect(against(failing(slow), passing()).result.causes.map(({ id }) => id)).toEqual(['routing-lag', 'regression']);
});
