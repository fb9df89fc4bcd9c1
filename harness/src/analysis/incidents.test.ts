import { expect, test } from 'vitest';
import { answered, story } from '../result/testing/story.ts';
import { analyse } from './index.ts';

test.for([
  [4749, 'stopping'],
  [4748, 'steady'],
])('a request of 1 ms that is sent at %i ms, to a pod whose deletion is seen at 5,000, meets it %s', ([at, phase]) => {
  const run = story().stop({ at: 5000 }).fail(at, answered(500));
  expect(analyse(run.timeline()).incidents).toMatchObject([{ phase }]);
});
