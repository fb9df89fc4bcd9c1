import { InputError, messageOf } from '../support/errors.ts';
import type { Entry } from '../timeline/entries.ts';
import type { Recording } from '../timeline/timeline.ts';
import { workloadKinds } from '../workloads/index.ts';
import type { ClusterPool } from './cluster-pool.ts';
import type { ApplicationContext, RunContext, Runs } from './context.ts';
import { guardLive } from './guard-live.ts';
import { recordHalt } from './halt.ts';
import { handleOf, membersOfWorkload } from './members.ts';
import { performPhases } from './phases.ts';
import type { PreparedScenario, PreparedWorkload } from './prepared.ts';
import { takeWatchSlot } from './watch-slot.ts';
import { membersOfService } from './watched-service.ts';
import { recordPlan } from './workload-facts.ts';

export interface RecordOptions {
  report(this: void, step: string): void;
  /** No other scenario shares the pool, so a temporary cluster goes when this one ends. */
  alone: boolean;
}

/** These halt one workload, which still has evidence to give. Any other halts them all, and has none. */
const ofOneWorkload: Entry<'halt'>['why'][] = ['unhealthy', 'stuck', 'untestable', 'fail-fast'];

/** Records one scenario from start to end, on a timeline for each workload, and cleans up. Whatever stops it early is recorded too. */
export async function recordScenario(
  prepared: PreparedScenario,
  clusters: ClusterPool,
  recorded: { workload: PreparedWorkload; timeline: Recording }[],
  { report, alone }: RecordOptions,
): Promise<void> {
  const { scenario, workloads } = prepared;
  const timelines = recorded.map(({ timeline }) => timeline);
  const [broken, over] = [new AbortController(), new AbortController()];
  const signal = AbortSignal.any([clusters.signal, broken.signal]);
  const lifetime = AbortSignal.any([signal, over.signal]);
  using listeners = new DisposableStack();
  const halting = recorded.map(({ workload, timeline }) => {
    const halted = new AbortController();
    const listener = timeline.listen((entry) => {
      if (entry.kind !== 'halt') return;
      halted.abort();
      if (ofOneWorkload.includes(entry.why)) return;
      broken.abort();
      for (const other of timelines)
        if (!other.last('halt')) other.record('halt', { why: entry.why, reason: entry.reason });
    });
    listeners.use(listener);
    return { workload, timeline, signal: AbortSignal.any([lifetime, halted.signal]) };
  });
  if (timelines.some((timeline) => timeline.last('halt'))) return;
  for (const { workload, timeline } of recorded) recordPlan(workload, prepared, timeline);

  const undo = new AsyncDisposableStack();
  try {
    // On a single node, a DaemonSet that loses a pod has none left, however sound it is.
    const fewest = workloads.some(
      ({ target }) => workloadKinds[target.workload.object.kind].onePerNode && target.service,
    )
      ? 2
      : 1;
    const nodes = Math.max(fewest, scenario.nodes, ...scenario.faults.map((fault) => fault.nodes ?? 1));
    const { cluster, temporary } = await clusters.cluster(prepared.images, nodes, report);
    const { gitVersion: version } = await cluster.api.until(signal).get<{ gitVersion: string }>('/version');
    for (const timeline of timelines) timeline.record('cluster', { name: cluster.name, version });

    const shared = { cluster, undo, lifetime, report };
    const runs = halting.map(({ workload: own, timeline, signal: ownSignal }): RunContext => {
      const api = cluster.api.until(ownSignal);
      const watched = scenario.target.watch.length > 0 ? own.target.service?.manifest.object : undefined;
      const members = watched ? membersOfService(own.target, watched, timeline) : membersOfWorkload(own, api);
      return {
        ...shared,
        api,
        signal: ownSignal,
        prepared: own,
        timeline,
        members,
        workload: handleOf(api, own.initial ?? own.target, own.namespace),
      };
    }) as Runs;
    const application: ApplicationContext = {
      ...shared,
      api: cluster.api.until(signal),
      signal,
      prepared,
      runs,
      interrupt: clusters.signal,
    };
    if (scenario.target.live) runs[0].workload = await guardLive(runs[0]);
    const agentId = scenario.target.watch.length > 0 ? await takeWatchSlot(application) : prepared.runId;
    await performPhases(application, agentId, temporary && alone);
  } catch (error) {
    if (error instanceof InputError) error.message = prepared.secrets.redact(error.message);
    for (const timeline of timelines) recordHalt(error, timeline, clusters.signal);
  } finally {
    over.abort();
    report('cleaning up');
    await undo.disposeAsync().catch((error: unknown) => {
      if (clusters.context) timelines[0]?.record('undoFailed', { reason: messageOf(error) });
      else timelines[0]?.record('note', { text: `The clean-up failed; run \`no502 cleanup\`. ${messageOf(error)}` });
    });
  }
}
