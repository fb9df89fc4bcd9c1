import { patchBetween } from '../manifests/edit/edits.ts';
import { revisionsOf } from '../manifests/edit/revision.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import type { ClusterPool } from './cluster-pool.ts';
import { prepareScenario, withChanges, type Changes } from './prepare.ts';
import type { PreparedScenario } from './prepared.ts';

/** Prepares a scenario with changes to its workloads. On a live one they become a patch, which the run takes back. */
export function prepareChanged(
  changes: Changes,
  { written }: PreparedScenario,
  scenario: ParsedScenario,
  clusters: ClusterPool,
): Promise<PreparedScenario> {
  const target = { ...scenario.target };
  // --replicas would undo a change of the replicas.
  for (const change of [...changes.values()].flat()) if (change.type === 'replicas') target.replicas &&= change.count;
  const [revision] = target.live ? revisionsOf(written, withChanges(changes, written)) : [];
  if (!revision) return prepareScenario({ ...scenario, target }, clusters, changes);
  const { spec } = patchBetween(revision.manifest.object, revision.after) as { spec: object };
  return prepareScenario({ ...scenario, target: { ...target, patch: { spec } } }, clusters);
}
