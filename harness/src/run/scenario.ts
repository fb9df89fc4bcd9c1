import type { Plan } from '../../wire/plan.ts';
import { WorkloadHandle } from '../cluster/api/workload.ts';
import { agentImages } from '../traffic/agent-pod.ts';
import type { Agent } from '../traffic/agent.ts';
import { startAgents } from '../traffic/agents.ts';
import { aimAtDeletedPods } from '../traffic/aim.ts';
import { takeBaseline } from '../traffic/baseline.ts';
import { followEndpoints } from '../traffic/endpoints.ts';
import { pollPlan, pollPods } from '../traffic/poll.ts';
import { InputError, messageOf } from '../support/errors.ts';
import { isCurrent, isServing } from '../timeline/pods.ts';
import type { Recording } from '../timeline/timeline.ts';
import { workloadKinds } from '../workloads/index.ts';
import { prepareDeployment } from './deploy.ts';
import { applyFaults } from './faults.ts';
import { guardLive } from './guard-live.ts';
import { recordHalt } from './halt.ts';
import { observe } from './observe.ts';
import type { ClusterPool } from './cluster-pool.ts';
import { awaitPods } from './settle.ts';
import type { RunContext } from './context.ts';
import type { PreparedScenario } from './prepare.ts';
import { checkLedger, readLedger } from './ledger.ts';
import { planLoad, portNames } from './plan-load.ts';
import { watchAtRest } from './rest.ts';
import { workloadFacts } from './workload-facts.ts';

export interface RecordOptions {
  report(this: void, step: string): void;
  /** No other scenario shares the pool, so a temporary cluster goes when this one ends. */
  alone: boolean;
}

/** Records one scenario from start to end, and cleans up. Whatever stops it early is recorded too. */
export async function recordScenario(
  prepared: PreparedScenario,
  clusters: ClusterPool,
  timeline: Recording,
  options: RecordOptions,
): Promise<void> {
  const { scenario, target, notes, lagMs } = prepared;
  const { shutdown: shutdownMs, headroom: headroomMs, p99: p99Ms } = scenario.limits;
  const [halted, over] = [new AbortController(), new AbortController()];
  const signal = AbortSignal.any([clusters.signal, halted.signal]);
  using _halts = timeline.listen((entry) => {
    if (entry.kind !== 'halt') return;
    halted.abort();
    // A workload at fault still has evidence to give. A broken environment has none.
    if (entry.why !== 'unhealthy' && entry.why !== 'stuck') over.abort();
  });
  if (timeline.last('halt')) return;
  timeline.record('workload', { ...workloadFacts(target), exitsOnly: scenario.exitsOnly || undefined });
  timeline.record('settings', {
    lagMs,
    limits: { shutdownMs, headroomMs, p99Ms },
    allowedExitCodes: scenario.allowExitCodes,
    expect: scenario.expect?.cause,
  });
  for (const port of target.portsLeftOut) timeline.record('portLeftOut', port);
  for (const text of notes) timeline.record('note', { text });

  const undo = new AsyncDisposableStack();
  try {
    // On a single node, a DaemonSet that loses a pod has none left, however sound it is.
    const fewest = workloadKinds[target.workload.object.kind].onePerNode && target.service ? 2 : 1;
    const nodes = Math.max(fewest, scenario.nodes, ...scenario.faults.map((fault) => fault.nodes ?? 1));
    const { cluster, temporary } = await clusters.cluster(prepared.images, nodes, options.report);
    const api = cluster.api.until(signal);
    const { gitVersion: version } = await api.get<{ gitVersion: string }>('/version');
    timeline.record('cluster', { name: cluster.name, version });
    const { object } = target.workload;
    const workload = new WorkloadHandle(api, object, object.metadata.namespace || prepared.namespace);
    const lifetime = AbortSignal.any([clusters.signal, over.signal]);
    const run = { prepared, cluster, api, workload, timeline, undo, signal, lifetime, report: options.report };
    if (scenario.target.live) run.workload = await guardLive(run);
    await perform(run, temporary && options.alone);
  } catch (error) {
    if (error instanceof InputError) error.message = prepared.redact(error.message);
    recordHalt(error, timeline, clusters.signal);
  } finally {
    over.abort();
    options.report('cleaning up');
    await undo.disposeAsync().catch((error: unknown) => {
      if (clusters.context) timeline.record('undoFailed', { reason: messageOf(error) });
      else timeline.record('note', { text: `The clean-up failed; run \`no502 cleanup\`. ${messageOf(error)}` });
    });
  }
}

async function perform(run: RunContext, clusterGoesToo: boolean): Promise<void> {
  const { prepared, cluster, workload, timeline, undo, lifetime, report } = run;
  const { scenario, target, runId } = prepared;
  report(scenario.target.live ? 'starting the agent' : 'deploying');
  const deploy = await prepareDeployment(run, clusterGoesToo);
  const watcher = await observe(run);
  const placement = { api: cluster.api.until(lifetime), namespace: workload.namespace, runId, timeline, lifetime };
  const starting = startAgents(placement, scenario.agents, agentImages(scenario.agents).map(prepared.imageName));
  // Its failure is met below, where it is awaited.
  starting.catch(() => {});

  let plan: Plan | undefined;
  try {
    await deploy();
    const [agents] = await Promise.all([starting, awaitPods(run)]);
    // A shell that starts in a live pod would set off a cluster's intrusion alarms.
    if (!scenario.target.live) watcher.diagnostics.readProcessTrees(timeline.pods.all().find(isServing)!);
    undo.use(followEndpoints(agents, timeline, watcher.addresses));
    undo.use(pollPods(agents[0]!, timeline, pollPlan(target, scenario.target, prepared.requests)));
    if (target.service) {
      report('taking a baseline');
      plan = await planLoad(run, agents[0]!);
      await checkLedger(run, agents[0]!, plan);
      undo.use(aimAtDeletedPods(agents[0]!, timeline, prepared.lagMs));
      await takeBaseline(run, agents, plan, portNames(target));
    }
    await applyFaults(run);
    await watchAtRest(run);
  } catch (error) {
    recordHalt(error, timeline, lifetime);
  }

  lifetime.throwIfAborted();
  const troubled = timeline.pods
    .all()
    .filter((pod) => isCurrent(pod) && (run.signal.aborted || pod.crashes.length > 0));
  const stopTraffic = async (agents: Agent[]): Promise<void> => {
    const writes = await Promise.all(agents.map((agent) => agent.call('stop')));
    if (plan && !run.signal.aborted) await readLedger(run, agents, plan, writes);
  };
  await Promise.all([starting.then(stopTraffic), watcher.diagnostics.collect(troubled)]);
  for (const [name, check] of run.signal.aborted ? [] : Object.entries(scenario.checks)) {
    timeline.record('check', { name, problem: await Promise.try(check, timeline).catch(messageOf) });
  }
  timeline.record('end', {});
}
