import { patchBetween, withValue } from '../../manifests/edit/edits.ts';
import type { Revision } from '../../manifests/edit/revision.ts';
import { graceSecondsOf } from '../../manifests/pods.ts';
import type { Manifest, Workload } from '../../manifests/types.ts';

/** Strategic merge patches, the workload's first. That one always has the grace period, so it is never empty. */
export function patchesOf(revisions: Revision[], workload: Manifest<Workload>): object[] {
  const after = (revisions.find(({ manifest }) => manifest === workload)?.after ?? workload.object) as Workload;
  const path = ['spec', 'template', 'spec', 'terminationGracePeriodSeconds'];
  return [
    withValue(patchBetween(workload.object, after), path, graceSecondsOf(after.spec.template.spec)) as object,
    ...revisions
      .filter(({ manifest }) => manifest !== workload)
      .map((each) => patchBetween(each.manifest.object, each.after)),
  ];
}
