import { expect, test } from 'vitest';
import { story } from './testing/story.ts';

test.for([
  [2500, 300],
  [1200, 150],
])('with %i more requests in 10 s at a planned 300 a second, the rate covered is %i', ([count, rate]) => {
  const run = story()
    .stop()
    .add('served', 1, { route: 'new', status: 200, count, maxMs: 1 })
    .add('pace', 8000, { gapMs: 4 });
  expect(run.judge().coverage.rate).toBe(rate);
});
