import { expect, test } from 'vitest';
import { answered, container, lagging, story } from '../../result/testing/story.ts';
import { measure } from './measure.ts';

const measured = (run) => measure(run.timeline());

test('the briefest accepting and the longest drain count', () => {
  const run = story().stop({ closes: 5200, exits: 6000 }).stop({ pod: 'b', closes: 5900, exits: 9000 });
  expect(measured(run)).toEqual({
    lagMs: 3000,
    lagMeasured: false,
    acceptsMs: 5200,
    acceptsAfterSignalMs: 200,
    exits: { ms: 9050, afterSignalMs: 4050 },
    hookFailed: false,
    stoppedEarly: [],
  });
});

test.for([
  ['a kill', story().kill()],
  ['a lost exit code', story().stop({ reason: 'ContainerStatusUnknown' })],
  ['no shutdown', story()],
])('with %s, the drain is unknown', ([, run]) => {
  expect(measured(run)).toMatchObject({
    exits: undefined,
    acceptsAfterSignalMs: 0,
    acceptsMs: expect.toSatisfy(Number.isFinite),
  });
});

test("a real ingress's longer lag is taken over", () => {
  expect(measured(lagging().fail(8000, { route: 'url', pod: undefined, ...answered(502) }))).toMatchObject({
    lagMs: 8000,
    lagMeasured: true,
  });
});

test('a failed hook and a container that left early are named', () => {
  const run = story({ specs: [container('app', 5), container('helper')] }).stop({ others: { helper: [100] } });
  expect(measured(run.fail(200, answered(500))).stoppedEarly).toEqual(['helper']);
  expect(measured(lagging().event(50, 'FailedPreStopHook')).hookFailed).toBe(true);
});
