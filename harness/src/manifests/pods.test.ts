import { expect, test } from 'vitest';
import { containersOf, podSpecOf } from './pods.ts';
import { object } from './testing/objects.ts';

test('finds the pod of each kind that has one', () => {
  const spec = { containers: [{ name: 'a' }], initContainers: [{ name: 'b' }] };
  expect(podSpecOf(object('v1', 'Pod', 'a', spec))).toBe(spec);
  expect(podSpecOf(object('batch/v1', 'Job', 'a', { template: { spec } }))).toBe(spec);
  expect(podSpecOf(object('batch/v1', 'CronJob', 'a', { jobTemplate: { spec: { template: { spec } } } }))).toBe(spec);
  expect(podSpecOf(object('v1', 'Service', 'a', spec))).toBeUndefined();
  expect(containersOf(spec)).toEqual([{ name: 'b' }, { name: 'a' }]);
});
