import { join } from 'node:path';
import { analyse } from '../../analysis/index.ts';
import { applyChanges } from '../../manifests/edit/apply-change.ts';
import type { Change } from '../../manifests/edit/change.ts';
import { patchBetween } from '../../manifests/edit/edits.ts';
import { revisionsOf, type Revision } from '../../manifests/edit/revision.ts';
import type { Result } from '../../result/result.ts';
import type { ClusterPool } from '../../run/cluster-pool.ts';
import { makeRunFolder } from '../../run/folder.ts';
import { prepareScenario, type PreparedScenario } from '../../run/prepare.ts';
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
  const [changes, reasons]: [Change[], string[]] = [[], []];
  let [tried, last] = [prepared, first];

  for (let runs = 1; ; runs++) {
    const ended = { before: first.result, after: last === first ? null : last.result, folder };
    const [timeline, passed] = [last.timelines[0]!, last.result.verdict === 'pass'];
    const next = propose({ ...tried, isLive: prepared.scenario.target.live !== undefined }, timeline);
    if (passed && next.changes.length === 0) {
      const revisions = revisionsBy(changes, prepared);
      return { ...ended, after: last.result, revisions, reasons: [...reasons, leastNeeded(analyse(timeline))] };
    }
    if (next.obstacle || runs === mostRuns) {
      const obstacle = next.obstacle ?? `It did not pass in ${mostRuns} runs. Follow the fix above, and tune again.`;
      return { ...ended, revisions: undefined, reasons: [obstacle, ...reasons.map((reason) => `Tried for ${reason}`)] };
    }
    changes.push(...next.changes);
    reasons.push(...next.reasons);
    tried = await prepareWith(changes, prepared, clusters);
    last = await run(tried, 'after');
  }
}

const revisionsBy = (changes: Change[], { written, target }: PreparedScenario): Revision[] =>
  revisionsOf(written, applyChanges(changes, target.workload, written));

function prepareWith(changes: Change[], prepared: PreparedScenario, clusters: ClusterPool): Promise<PreparedScenario> {
  const target = { ...prepared.scenario.target };
  // --replicas would undo a change of the replicas.
  for (const change of changes) if (change.type === 'replicas') target.replicas &&= change.count;
  if (!target.live) return prepareScenario({ ...prepared.scenario, target }, clusters, changes);
  const [{ manifest, after }] = revisionsBy(changes, prepared) as [Revision];
  const { spec } = patchBetween(manifest.object, after) as { spec: object };
  return prepareScenario({ ...prepared.scenario, target: { ...target, patch: { spec } } }, clusters);
}
