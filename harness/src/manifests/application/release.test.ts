import { expect, test } from 'vitest';
import { manifestsOf, object, service, workload } from '../testing/objects.ts';
import { stepsBetween } from './release.ts';

const hook = (name, events, weight = '0') =>
  object('v1', 'ConfigMap', name, undefined, {
    annotations: { 'helm.sh/hook': events, 'helm.sh/hook-weight': weight },
  });
const steps = (from, to, event = 'upgrade') => stepsBetween(manifestsOf(...from), manifestsOf(...to), event);
const named = (some) => some.map(({ how, manifest: { object: each } }) => `${how} ${each.kind} ${each.metadata.name}`);

test('a release goes in Helm’s order, and leaves alone what is the same', () => {
  const kept = object('v1', 'Secret', 'kept', undefined, { annotations: { 'helm.sh/resource-policy': 'keep' } });
  const from = [
    workload(),
    service(),
    workload({ name: 'same' }),
    workload({ name: 'gone' }),
    kept,
    hook('seed', 'pre-install'),
  ];
  const to = [
    hook('after', 'post-upgrade'),
    hook('second', 'pre-install,pre-upgrade', '2'),
    hook('first', 'pre-upgrade', '-1'),
    hook('undo', 'pre-rollback'),
    workload({ container: { image: 'app:2' } }),
    workload({ name: 'same' }),
    service({ type: 'NodePort' }),
    object('v1', 'Secret', 'new'),
  ];
  expect(named(steps(from, to))).toEqual([
    'hook ConfigMap first',
    'hook ConfigMap second',
    'added Secret new',
    'changed Service web',
    'changed Deployment web',
    'removed Deployment gone',
    'hook ConfigMap after',
  ]);
  expect(named(steps(to, to, 'rollback'))).toEqual(['hook ConfigMap undo']);
});

test('a patch has what changed, and removes what is gone', () => {
  const [{ patch }] = steps(
    [workload({ spec: { minReadySeconds: 3, strategy: { type: 'RollingUpdate' } } })],
    [workload({ spec: { strategy: { type: 'Recreate' } } })],
  );
  expect(patch).toEqual({ spec: { minReadySeconds: null, strategy: { type: 'Recreate', rollingUpdate: null } } });
});
