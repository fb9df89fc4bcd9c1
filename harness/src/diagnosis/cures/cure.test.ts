import { expect, test } from 'vitest';
import { factsOf } from '../../analysis/facts.ts';
import { container, story } from '../../result/testing/story.ts';
import { cure } from './cure.ts';

const places = { spec: 'web.yaml:5', pod: 'web.yaml:12', containers: { app: 'web.yaml:14' } };

test.for([
  [{ type: 'replicas', count: 2 }, 'spec.selector', 'In web.yaml:5:\n  replicas: 2'],
  [{ type: 'replicas', count: 2 }, 'spec.replicas', 'In web.yaml:20, in place of its replicas:\n  replicas: 2'],
  [{ type: 'grace', seconds: 60 }, 'pod.terminationGracePeriodSeconds', 'In web.yaml:20, in place of its termination'],
  [
    { type: 'fields', container: 'app', fields: { command: ['node'], args: [] } },
    'containers.app.args',
    'In web.yaml:20, container "app", in place of its args:',
  ],
  [
    { type: 'sleep', container: 'app', seconds: 10 },
    'containers.app.lifecycle',
    'In web.yaml:20, container "app", under its lifecycle:\n  preStop: {',
  ],
])('a fix of %j, where %s is written, repeats no key', ([change, field, start]) => {
  const run = story({ specs: [container('app')], places: { ...places, fields: { [field]: 'web.yaml:20' } } });
  expect(cure(factsOf(run.timeline()), change).fix).toContain(start);
});
