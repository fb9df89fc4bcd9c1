import { expect, test } from 'vitest';
import { titleOf } from './title.ts';

test.for([
  [{ manifests: ['a.yaml', 'b.yaml'] }, 'a.yaml, b.yaml'],
  [{ manifests: 'k8s/' }, 'k8s/'],
  [{ watch: ['service/web'] }, 'service/web'],
  [{ live: 'deployment/web' }, 'deployment/web'],
])('a scenario with no name and the target %j is the test %s', ([target, title]) => {
  expect([titleOf({ target }), titleOf({ name: 'mine', target })]).toEqual([title, 'mine']);
});
