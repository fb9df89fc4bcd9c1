import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { diagnose, findingsOf } from '../diagnosis/index.ts';
import { story } from '../result/testing/story.ts';
import { Timeline } from '../timeline/timeline.ts';
import { excuses } from './excuses/index.ts';

const optional = (...values) => fc.constantFrom(undefined, ...values);

const failure = fc.record({
  at: fc.oneof(fc.integer({ min: -1500, max: 69_000 }), fc.integer({ min: 4400, max: 5600 })),
  ms: fc.oneof(fc.nat(10), fc.nat(4000)),
  route: fc.constantFrom('new', 'kept', 'aimed', 'gateway', 'bulk', 'url'),
  pod: optional('a', 'a', 'b'),
  outcome: fc.oneof(
    fc.record({ error: fc.constantFrom('refused', 'unreachable', 'timeout', 'no-endpoint', 'invalid', 'body') }),
    fc.record({ error: fc.constant('status'), status: fc.constantFrom(400, 429, 500, 503), readiness: optional(true) }),
    fc.record({
      error: fc.constant('cut'),
      retry: optional('succeeded', 'succeeded', 'failed', 'not-sent'),
      reuse: fc.option(
        fc.record({ unread: fc.boolean(), usualMs: fc.nat(20), overtakenMs: fc.nat(150), stalledMs: fc.nat(5) }),
        { nil: undefined },
      ),
    }),
  ),
});

/** What each excuse needs of a run. */
const circumstances = fc.record({
  drain: optional('drains', 'abandons'),
  disruption: optional(undefined, { what: 'kill', pod: 'a' }, { what: 'dependency' }),
  starved: fc.boolean(),
  stalled: fc.boolean(),
  lostNode: fc.constantFrom(true, false, false, false, false),
  aimsFreely: fc.boolean(),
});

function runOf({ drain, disruption, starved, stalled, lostNode, aimsFreely }, failures) {
  const run = story({ load: { aimsFreely } }).stop();
  if (drain) run[drain]();
  if (disruption) run.add('intendedDisruption', 0, disruption);
  if (stalled) run.add('stall', 4000, { ms: 2000 });
  if (lostNode) run.event(4000, 'NodeNotReady');
  for (let at = 0; starved && at < 12_000; at += 1000) run.add('pace', at, { gapMs: 5, idle: 0 });
  for (const { at, outcome, ...fields } of failures) run.fail(at, { ...fields, ...outcome });
  return findingsOf(new Timeline(run.entries()));
}

/** Whether a pass may hold this request, in the words of the docs and with none of the verdict's code. */
function isHarmless({ at, ms, pod, outcome }, { drain, disruption }) {
  if (disruption?.what === 'dependency' && at + ms >= 0 && at <= 60_000) return true;
  if (disruption?.what === 'kill' && pod !== 'b' && at <= 7550) return true;
  if (outcome.readiness && outcome.status === 503 && pod !== 'b' && at + ms >= 5000) return true;
  return (
    outcome.retry === 'succeeded' &&
    outcome.reuse !== undefined &&
    (pod !== 'a' || at + ms < -250 || drain === 'drains')
  );
}

test('no failure leaves a pass unless it is harmless, an unexcused one always fails, and each has a cause', async () => {
  const [met, verdicts] = [new Set(), new Set()];
  await fc.assert(
    fc.property(circumstances, fc.array(failure, { minLength: 1, maxLength: 3 }), (given, failures) => {
      const findings = runOf(given, failures);
      const { verdict, unexcused, excused, neverHealthy } = findings.decision;
      for (const id of excused.keys()) met.add(id);
      verdicts.add(verdict);
      expect(unexcused.length + [...excused.values()].flat().length).toBe(failures.length);
      expect(verdict !== 'pass' || failures.every((each) => isHarmless(each, given))).toBe(true);
      expect(unexcused.length === 0 || neverHealthy || verdict === 'fail').toBe(true);
      const causes = diagnose(findings);
      expect(causes.length > 0).toBe(verdict !== 'pass');
      expect(JSON.stringify(causes)).not.toMatch(/NaN|Infinity|undefined|no known cause|\s-\d+(\.\d+)? s\b/);
    }),
    { seed: 502, numRuns: 5000 },
  );
  // The others need a second workload.
  const ofOneWorkload = excuses.map(({ id }) => id).filter((id) => !id.startsWith('passed-on'));
  expect([met, verdicts.size]).toEqual([new Set(ofOneWorkload), 3]);
});

test('a failure that no cause fits still fails, and says so', () => {
  const findings = runOf({}, []);
  const [cause] = diagnose({ ...findings, decision: { ...findings.decision, verdict: 'fail' } });
  expect(cause).toMatchObject({ id: 'unexplained', evidence: expect.stringContaining('no known cause') });
});
