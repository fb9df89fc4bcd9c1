import { expect, test } from 'vitest';
import { applyPatch } from '../../manifests/edit/patch.ts';
import { workload } from '../../manifests/testing/objects.ts';
import { editsBetween, restartStamp, stillOurs, storable, withoutEdits } from './edits.ts';
import { ownersWithoutUs } from './ownership.ts';

const original = workload({ spec: { replicas: 2 }, container: { env: [{ name: 'KEY', value: 'hunter22' }] } }).spec;
const withApp = (spec, fields) =>
  applyPatch(spec, { template: { spec: { containers: [{ name: 'app', ...fields }] } } });
const ours = applyPatch(withApp(original, { image: 'app:test' }), {
  replicas: 1,
  template: { metadata: { annotations: { [restartStamp]: 'now' } } },
});
const undone = (spec) => withoutEdits(spec, stillOurs(spec, editsBetween(original, [ours])));

test('all that no502 set is taken back', () => {
  expect(undone(ours)).toEqual(original);
});

test.for([
  ['an image', (spec) => withApp(spec, { image: 'app:2' })],
  ['the replicas', (spec) => ({ ...spec, replicas: 5 })],
  ['a field that no502 never touched', (spec) => withApp(spec, { args: ['--new'] })],
])('someone’s later change of %s stays', ([, change]) => {
  expect(undone(change(ours))).toEqual(change(original));
});

test('a write that never landed leaves nothing to take back', () => {
  expect(stillOurs(original, editsBetween(original, [original, ours]))).toEqual([]);
});

test('an old image is stored, and an old env is not', () => {
  const changed = withApp(ours, { env: [{ name: 'KEY', value: 'other-secret' }] });
  const stored = JSON.stringify(editsBetween(original, [changed]).map(storable));
  expect([stored.includes('app:1'), /hunter22|other-secret/.test(stored)]).toEqual([true, false]);
});

test('a field manager gets its fields back, unless it has written since', () => {
  const owner = (manager, time, fieldsV1) => ({ manager, operation: 'Apply', time, fieldsV1 });
  const before = [owner('argo', 1, 'all'), owner('flux', 1, 'old'), owner('lost-every-field', 1, 'image')];
  const now = [owner('argo', 1, 'fewer'), owner('flux', 2, 'new'), owner('no502', 2, 'image')];
  expect(ownersWithoutUs(now, before).map(({ fieldsV1 }) => fieldsV1)).toEqual(['all', 'new', 'image']);
});
