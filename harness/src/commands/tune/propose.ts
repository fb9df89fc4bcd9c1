import type { Cure, Findings } from '../../diagnosis/cause.ts';
import { diagnose, type Cause } from '../../diagnosis/index.ts';
import { mendErrors } from '../../lint/index.ts';
import { applyChanges } from '../../manifests/edit/apply-change.ts';
import { forVersion, type Change } from '../../manifests/edit/change.ts';
import { spelled } from '../../manifests/edit/edits.ts';
import { revisionsOf } from '../../manifests/edit/revision.ts';
import { titleOf } from '../../manifests/kinds.ts';
import type { Manifest, Workload } from '../../manifests/types.ts';
import type { Policy } from '../../policy/standard.ts';
import type { PreparedWorkload } from '../../run/prepared.ts';
import { flowValue } from '../../support/flow-yaml.ts';
import type { Verdict } from '../../verdict/verdict.ts';

export interface Proposal {
  changes: Change[];
  /** Each field that they alter, with the cause or the rule that asks for it. */
  reasons: string[];
  /** Set when the run did not pass, and no manifest can mend its first cause. */
  obstacle?: string;
}

type Input = Pick<PreparedWorkload, 'target' | 'lagMs'> & { written: Manifest[]; isLive?: boolean; policy?: Policy };

/** What to change after a run: all that its fixes say of the manifests, and then all that `lint` would still reject. */
export function propose({ written, target, lagMs, isLive, policy }: Input, findings: Findings): Proposal {
  const { timeline } = findings;
  const causes = diagnose(findings);
  const proposal: Proposal = { changes: [], reasons: [] };
  const index = written.indexOf(target.workload);
  let manifests = written;
  const workload = (): Manifest<Workload> => manifests[index] as Manifest<Workload>;

  function add(asker: string, change: Change): void {
    const changed = applyChanges([change], workload(), manifests);
    const revisions = revisionsOf(manifests, changed);
    // Of a live cluster, only the workload is ever changed.
    if (isLive && revisions.some(({ manifest }) => manifest !== workload())) return;
    if (revisions.length > 0) proposal.changes.push(change);
    for (const { after, edits } of revisions) {
      for (const { path, value, moveTo } of edits) {
        const field = `${after === changed[index]?.object ? '' : `${titleOf(after)} `}${spelled(path).replace(/^spec\.(template\.spec\.)?/, '')}`;
        proposal.reasons.push(
          `${asker}: ${field} ${moveTo ? `moves to ${moveTo}` : value === undefined ? 'is removed' : `= ${flowValue(value)}`}`,
        );
      }
    }
    manifests = changed;
  }

  const [root] = causes;
  if (root) for (const change of root.changes ?? []) add(root.id, change);
  if (root && proposal.changes.length === 0) {
    return { ...proposal, obstacle: obstacleOf(root, findings.decision.verdict) };
  }
  for (const { id, changes = [] } of causes.slice(1)) for (const change of changes) add(id, change);
  for (const { rule, change } of mendErrors(workload().object, manifests, lagMs, policy))
    add(rule, forVersion(change, timeline.last('cluster')?.version));
  return proposal;
}

function obstacleOf({ id, changes = [] }: Cause & Cure, verdict: Verdict): string {
  const again = 'Follow the fix above, and tune again.';
  if (changes.length > 0) return `The fix for ${id} is not one that tune can make here. ${again}`;
  const where = verdict === 'fail' ? 'The fault is in the code or the image' : 'The run was inconclusive';
  return `${where} (${id}), and no change to the manifests mends it. ${again}`;
}
