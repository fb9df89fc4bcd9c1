import { expect, test } from 'vitest';
import { sum } from '../../support/numbers.ts';
import { Timeline } from '../../timeline/timeline.ts';
import { failing } from '../testing/runs.ts';
import { trafficOf } from './traffic.ts';

test.each([
  [1000, 100],
  [10, 6500],
])('in %d steps of %d ms, every request is counted', (mostSteps, stepMs) => {
  const timeline = new Timeline(failing());
  const traffic = trafficOf(timeline, [{ route: 'gateway', failures: timeline.all('failed') }], mostSteps);
  expect(traffic.stepMs).toBe(stepMs);
  expect(traffic.routes.map(({ route, served, failed }) => [route, sum(served), sum(failed)])).toEqual([
    ['gateway', 630, 90],
    ['kept', 630, 0],
  ]);
});
