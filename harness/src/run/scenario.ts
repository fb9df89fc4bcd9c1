import type { Plan } from '../../wire/plan.ts';
import { WorkloadHandle } from '../cluster/api/workload.ts';
import { agentImages } from '../traffic/agent-pod.ts';
import { startAgents } from '../traffic/agents.ts';
import { feed, witnessPlan } from '../traffic/feed.ts';
import { messageOf } from '../support/errors.ts';
import { isCurrent } from '../timeline/pods.ts';
import type { Recording } from '../timeline/timeline.ts';
import { prepareDeployment } from './deploy.ts';
import { applyFaults } from './faults.ts';
import { recordHalt } from './halt.ts';
import { observe } from './observe.ts';
import type { Session } from './cluster-pool.ts';
import { awaitPods } from './settle.ts';
import type { Stage } from './context.ts';
import type { Subject } from './prepare.ts';
import { stopTraffic, takeBaseline, warmUp } from './traffic.ts';
import { workloadFacts } from './workload-facts.ts';

export interface RecordOptions {
  report(this: void, step: string): void;
  /** No other scenario shares the session, so a temporary cluster goes when this one ends. */
  alone: boolean;
}

/** Records one scenario from start to end, and cleans up. Whatever stops it early is recorded too. */
export async function recordScenario(
  subject: Subject,
  session: Session,
  timeline: Recording,
  options: RecordOptions,
): Promise<void> {
  const { scenario, target, notes, lagMs } = subject;
  const { shutdown: shutdownMs, headroom: headroomMs, p99: p99Ms } = scenario.limits;
  const [halted, over] = [new AbortController(), new AbortController()];
  const signal = AbortSignal.any([session.signal, halted.signal]);
  using _halts = timeline.listen((entry) => {
    if (entry.kind !== 'halt') return;
    halted.abort();
    // A workload at fault still has evidence to give. A broken environment has none.
    if (entry.why === 'environment' || entry.why === 'interrupted') over.abort();
  });
  if (timeline.last('halt')) return;
  timeline.record('workload', workloadFacts(target));
  timeline.record('settings', { lagMs, limits: { shutdownMs, headroomMs, p99Ms }, expect: scenario.expect?.cause });
  for (const text of notes) timeline.record('note', { text });

  const undo = new AsyncDisposableStack();
  try {
    // On a single node, a DaemonSet that loses a pod has none left, however sound it is.
    const fewest = target.workload.object.kind === 'DaemonSet' && target.service ? 2 : 1;
    const nodes = Math.max(fewest, scenario.nodes, ...scenario.faults.map((fault) => fault.nodes ?? 1));
    const { cluster, temporary } = await session.cluster(subject.images, nodes, options.report);
    const api = cluster.api.until(signal);
    const { gitVersion: version } = await api.get<{ gitVersion: string }>('/version');
    timeline.record('cluster', { name: cluster.name, version });
    const { object } = target.workload;
    const workload = new WorkloadHandle(api, object, object.metadata.namespace || subject.namespace);
    const lifetime = AbortSignal.any([session.signal, over.signal]);
    await perform(
      { subject, cluster, api, workload, timeline, undo, signal, lifetime, report: options.report },
      temporary && options.alone,
    );
  } catch (error) {
    recordHalt(error, subject, timeline, session.signal);
  } finally {
    over.abort();
    options.report('cleaning up');
    await undo
      .disposeAsync()
      .catch((error: unknown) =>
        timeline.record('note', { text: `The clean-up failed; run \`no502 cleanup\`. ${messageOf(error)}` }),
      );
  }
}

async function perform(stage: Stage, clusterGoesToo: boolean): Promise<void> {
  const { subject, cluster, workload, timeline, undo, lifetime, report } = stage;
  const { scenario, target, runId } = subject;
  report(scenario.target.live ? 'starting the agent' : 'deploying');
  const deploy = await prepareDeployment(stage, clusterGoesToo);
  const observer = await observe(stage);
  const site = { api: cluster.api.until(lifetime), namespace: workload.namespace, runId, timeline, lifetime };
  const starting = startAgents(site, scenario.agents, agentImages(scenario.agents).map(subject.imageName));
  // Its failure is met below, where it is awaited.
  starting.catch(() => {});

  let plan: Plan | undefined;
  try {
    await deploy();
    const [agents] = await Promise.all([starting, awaitPods(stage)]);
    undo.use(feed(agents, timeline, observer.addresses, witnessPlan(target, scenario.target, subject.requests)));
    if (target.service) {
      report('taking a baseline');
      plan = await warmUp(stage, agents[0]!);
      await takeBaseline(stage, agents, plan);
    }
    await applyFaults(stage);
  } catch (error) {
    recordHalt(error, subject, timeline, lifetime);
  }

  lifetime.throwIfAborted();
  const troubled = timeline.pods
    .all()
    .filter((pod) => isCurrent(pod) && (stage.signal.aborted || pod.crashes.length > 0));
  await Promise.all([starting.then((agents) => stopTraffic(stage, agents, plan)), observer.examiner.collect(troubled)]);
  for (const [name, check] of stage.signal.aborted ? [] : Object.entries(scenario.checks)) {
    timeline.record('check', { name, problem: await Promise.try(check, timeline).catch(messageOf) });
  }
  timeline.record('end', {});
}
