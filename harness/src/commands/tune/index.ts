import { join } from 'node:path';
import { findingsOfAll } from '../../diagnosis/index.ts';
import type { Change } from '../../manifests/edit/change.ts';
import { revisionsOf, type Revision } from '../../manifests/edit/revision.ts';
import type { Result } from '../../result/result.ts';
import type { ClusterPool } from '../../run/cluster-pool.ts';
import { makeRunFolder } from '../../run/folder.ts';
import { prepareChanged } from '../../run/prepare-again.ts';
import { withChanges } from '../../run/prepare.ts';
import type { PreparedScenario } from '../../run/prepared.ts';
import { runPrepared, type Run, type RunOptions } from '../../run/suite.ts';
import { leastNeeded } from './least.ts';
import { propose } from './propose.ts';

export interface Tuning {
  /** Given only when the last run passed with them. There are none if nothing needed to change. */
  revisions: Revision[] | undefined;
  before: Result;
  after: Result | null;
  /** What asked for each change, or why there is no patch. */
  reasons: string[];
  folder: string;
}

/** One fault can hide another, so a patch may need a second thought. */
const mostRuns = 4;

/** Mends what a run's fixes and `lint` say of the manifests, and runs again to prove it. */
export async function tune(prepared: PreparedScenario, clusters: ClusterPool, options: RunOptions): Promise<Tuning> {
  const folder = makeRunFolder(options.out, `tune-${prepared.name}`);
  const run = (tried: PreparedScenario, part: string): Promise<Run> =>
    runPrepared([tried], clusters, { ...options, out: join(folder, part) }, true);
  const first = await run(prepared, 'before');
  const [changes, reasons] = [new Map<string, Change[]>(), [] as string[]];
  let [tried, last] = [prepared, first];

  for (let runs = 1; ; runs++) {
    const ended = { before: first.result, after: last === first ? null : last.result, folder };
    const proposals = proposalsAfter(tried, last);
    const mendable = proposals.filter((each) => each.changes.length > 0 && !each.obstacle);
    if (last.result.verdict === 'pass' && mendable.length === 0) {
      const revisions = revisionsOf(prepared.written, withChanges(changes, prepared.written));
      return { ...ended, after: last.result, revisions, reasons: [...reasons, ...proposals.map(({ least }) => least)] };
    }
    // One workload's failure may follow from another's, so it is given up only once no other can be mended.
    const obstacles = proposals.flatMap(({ obstacle }) => obstacle ?? []);
    if (
      !proposals.some((each) => mendable.includes(each) && (each.hasFailed || obstacles.length === 0)) ||
      runs === mostRuns
    ) {
      const why =
        obstacles.length > 0
          ? obstacles
          : [`It did not pass in ${mostRuns} runs. Follow the fix above, and tune again.`];
      return { ...ended, revisions: undefined, reasons: [...why, ...reasons.map((reason) => `Tried for ${reason}`)] };
    }
    for (const { label, ...proposal } of mendable) {
      changes.set(label, [...(changes.get(label) ?? []), ...proposal.changes]);
      reasons.push(...proposal.reasons);
    }
    tried = await prepareChanged(changes, prepared, prepared.scenario, clusters);
    last = await run(tried, 'after');
  }
}

function proposalsAfter({ workloads, written, scenario }: PreparedScenario, { timelines }: Run) {
  return findingsOfAll(timelines).flatMap((findings) => {
    const workload = workloads.find(({ name }) => name === findings.timeline.last('run')?.name);
    if (!workload) return [];
    const named = (text: string): string => (workloads.length > 1 ? `${workload.name}: ${text}` : text);
    const { changes, reasons, obstacle } = propose(
      { ...workload, written, isLive: scenario.target.live !== undefined, policy: scenario.policy },
      findings,
    );
    const hasFailed = findings.decision.verdict !== 'pass';
    const least = hasFailed ? '' : named(leastNeeded(findings));
    return {
      label: workload.label,
      changes,
      reasons: reasons.map(named),
      obstacle: obstacle && named(obstacle),
      hasFailed,
      least,
    };
  });
}
