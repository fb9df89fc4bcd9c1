import { expect, test } from 'vitest';
import { workload } from '../manifests/testing/objects.ts';
import { deletePod, drainNode, forceKill, rollback, rollout, scale } from './index.ts';

/** What a fault asks of the cluster. */
async function actionsOf(fault, { spec = {}, versions = [], takes = true } = {}) {
  const actions = [];
  const pods = ['a', 'b', 'c'].map((name, index) => ({ state: { name, version: versions[index] } }));
  const note = (what) => async (value) => void actions.push([what, value]);
  await fault.run({
    container: 'app',
    api: { delete: (path) => note('delete')(path.split('/').at(-1)) },
    workload: {
      read: async () => workload({ spec: { replicas: 3, ...spec } }),
      patch: note('patch'),
      setTemplate: note('template'),
    },
    pods: () => pods,
    imageName: (image) => image,
    takesImage: () => takes,
    until: async () => {},
    settle: note('settle'),
  });
  return actions;
}

test.for([
  [[], ['a', 'b']],
  [
    ['old', 'old', 'new'],
    ['c', 'a'],
  ],
])('of the versions %j, a deletion of two takes %j', async ([versions, names]) => {
  expect(await actionsOf(deletePod({ count: 2 }), { versions })).toEqual(names.map((name) => ['delete', name]));
});

test.for([true, false])('a rollout has its image only in the workload that takes it (%s)', async (takes) => {
  const [[, patch]] = await actionsOf(rollout({ image: 'app:2' }), { takes });
  expect(patch.spec.template.spec.containers).toEqual([{ name: 'app', image: takes ? 'app:2' : undefined }]);
});

test('under OnDelete, a rollout deletes the pods one by one', async () => {
  const actions = await actionsOf(rollout(), { spec: { updateStrategy: { type: 'OnDelete' } } });
  expect(actions.map(([what]) => what)).toEqual(['patch', 'delete', 'settle', 'delete', 'settle', 'delete', 'settle']);
});

test('a rollback and a scaling end as they began', async () => {
  expect((await actionsOf(rollback({ image: 'app:2' }))).at(-1)).toEqual(['template', workload().spec.template]);
  expect((await actionsOf(scale())).map(([, patch]) => patch?.spec.replicas)).toEqual([2, undefined, 3]);
});

test.for([forceKill(), drainNode()])('a $name waits for a ready pod, and is stuck if none comes', async (fault) => {
  const until = (what) => Promise.reject(new Error(`Stuck on ${what}`));
  await expect(fault.run({ pods: () => [], until })).rejects.toThrow('Stuck on a ready pod');
});
