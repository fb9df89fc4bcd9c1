import { expect, test } from 'vitest';
import { timesOfDeletion } from './aim.ts';
import { pacing } from './pacing.ts';

const app = (seconds) => ({ name: 'app', hook: { action: 'sleep', seconds } });

test.for([
  ['a sleep', [app(10)], { from: 9700, signalAt: 10_500, holdFrom: 9700, holdUntil: 29_000 }],
  ['a hook of unknown length', [app()], { from: -300, signalAt: 500, holdFrom: 3800 }],
  ['a helper with no hook', [{ name: 'helper' }, app(10)], { from: -300, signalAt: 10_500, holdFrom: 3800 }],
])('with %s, probes are aimed before the signal, and none is held within the lag', ([, specs, times]) => {
  expect(timesOfDeletion({ specs, deletion: { at: 500, earliest: 0, graceMs: 30_000 } }, 'app', 3000)).toMatchObject(
    times,
  );
});

test.for([
  ["no502's own rate", { rate: 300, mayEase: true }, { aimIntervalMs: 0.7, easeAfterMs: 5100 }],
  ['a rate that it lowered', { rate: 100, mayEase: true, isLowered: true }, { aimIntervalMs: 40, easeAfterMs: 5100 }],
  ["the user's rate", { rate: 9 }, { aimIntervalMs: 50, easeAfterMs: undefined }],
])('aimed probes stay within %s', ([, pace, expected]) => {
  expect(pacing([{ restMs: 200 }], { pods: 2, timeoutMs: 10_000, ...pace })).toEqual(expected);
});
