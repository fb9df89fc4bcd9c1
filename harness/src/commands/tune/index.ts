import { join } from 'node:path';
import type { CauseId, Result } from '../../result/result.ts';
import { deletePod } from '../../faults/index.ts';
import type { Workload } from '../../manifests/types.ts';
import { makeRunFolder } from '../../run/folder.ts';
import type { ClusterPool } from '../../run/cluster-pool.ts';
import { prepareScenario, type PreparedScenario } from '../../run/prepare.ts';
import { runPrepared, type Run, type RunOptions } from '../../run/suite.ts';
import { measure } from './measure.ts';
import { propose, type Proposal, type Troubles } from './propose.ts';

export interface Tuning {
  /** A strategic merge patch, given only when `after` passed with it. */
  patch: object | null;
  before: Result;
  after: Result | null;
  /** The arithmetic, or why there is no patch. */
  reasons: string[];
  folder: string;
}

const mendable: CauseId[] = [
  'hook-failed',
  'no-capacity',
  'grace-exceeded',
  'sidecar-order',
  'ready-too-early',
  'routing-lag',
];
/** One fault can hide another, so a patch may need a second thought. */
const mostRuns = 4;

/** Measures what a workload needs, and runs it again with the patch to prove it. */
export async function tune(prepared: PreparedScenario, clusters: ClusterPool, options: RunOptions): Promise<Tuning> {
  const { scenario, target } = prepared;
  const folder = makeRunFolder(options.out, `tune-${prepared.name}`);
  const run = (tried: PreparedScenario, part: string): Promise<Run> =>
    runPrepared([tried], clusters, { ...options, out: join(folder, part) }, true);
  const first = await run(prepared, 'before');
  const troubles: Troubles = { causes: new Set(), hookFailed: false, stoppedEarly: [], addedSeconds: 0 };
  let [last, proposal, lagMs]: [Run, Proposal | undefined, number] = [first, undefined, 0];
  const end = (patch: object | null, reasons: string[]): Tuning => ({
    patch,
    before: first.result,
    after: last === first ? null : last.result,
    reasons,
    folder,
  });

  for (let runs = 1; ; runs++) {
    const { verdict, causes } = last.result.scenarios[0]!;
    if (verdict === 'inconclusive') return end(null, ['The run was inconclusive, so there is nothing to work from.']);
    if (verdict === 'pass' && proposal && !proposal.provisional) return end(proposal.patch, proposal.reasons);
    const root = causes[0]?.id;
    const stillKilled = root === 'grace-exceeded' && proposal?.provisional;
    if (stillKilled)
      return end(null, [
        'The fault is in the code: the shutdown does not end even in the longest grace period that is allowed.',
      ]);
    if (root && !mendable.includes(root))
      return end(null, [`The fault is in the code (${root}), and no sleep or grace period mends it.`]);

    const seen = measure(last.timelines[0]!);
    for (const { id } of causes) troubles.causes.add(id);
    troubles.hookFailed ||= seen.hookFailed;
    troubles.stoppedEarly.push(...seen.stoppedEarly);
    troubles.addedSeconds = proposal?.sleepSeconds ?? 0;
    lagMs = Math.max(lagMs, seen.lagMs);
    const next = propose(target, { ...seen, lagMs, lagMeasured: lagMs > prepared.lagMs }, troubles);
    if (typeof next === 'string') return end(null, [next]);
    const isSame = proposal && JSON.stringify(next.patch) === JSON.stringify(proposal.patch) && !proposal.provisional;
    if (isSame || runs === mostRuns)
      return end(null, [`The fault is in the code: ${root} remains with all that a manifest can mend.`]);

    proposal = next;
    const { replicas = scenario.target.replicas } = next.patch.spec as Workload['spec'];
    const patched = {
      ...scenario,
      target: { ...scenario.target, patch: next.patch, replicas },
      faults: next.provisional ? [deletePod()] : scenario.faults,
    };
    last = await run(await prepareScenario(patched, clusters), next.provisional ? 'measure' : 'after');
  }
}
