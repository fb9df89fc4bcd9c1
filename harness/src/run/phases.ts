import { messageOf } from '../support/errors.ts';
import { isCurrent, isServing } from '../timeline/pods.ts';
import { agentImages } from '../traffic/agent-pod.ts';
import type { Agent } from '../traffic/agent.ts';
import { startAgents, type AgentPlacement } from '../traffic/agents.ts';
import { UnknownProtocol } from '../traffic/warm-up.ts';
import type { ApplicationContext, RunContext } from './context.ts';
import { prepareDeployment } from './deploy.ts';
import { failFast } from './fail-fast.ts';
import { applyFaults, isDeployed } from './faults.ts';
import { followUp } from './follow-up.ts';
import { inEach, isGoing } from './halt.ts';
import { logIn } from './login.ts';
import { observe, recorderOf } from './observe.ts';
import { isLive } from './prepared.ts';
import { watchAtRest } from './rest.ts';
import { awaitPods } from './settle.ts';
import { Traffic } from './traffic.ts';

/** Takes a scenario's workloads from their deploy to the last of their evidence. `agentId` names the agent's objects. */
export async function performPhases(
  application: ApplicationContext,
  agentId: string,
  clusterGoesToo: boolean,
): Promise<void> {
  const { prepared, cluster, runs, lifetime, report } = application;
  const { scenario, runId } = prepared;
  const live = isLive(scenario);

  report(live ? 'starting the agent' : 'deploying');
  const deploy = await prepareDeployment(application, clusterGoesToo);
  const observed = runs.map((run) => ({ run, recorder: recorderOf(run) }));
  await observe(application, observed);
  const [first, ...others] = runs;
  const timelines: AgentPlacement['timelines'] = [first.timeline, ...others.map(({ timeline }) => timeline)];
  const placement = {
    api: cluster.api.until(lifetime),
    namespace: first.workload.namespace,
    runId,
    agentId,
    timelines,
    lifetime,
  };
  const [links] = await Promise.all([
    startAgents(placement, scenario.agents, agentImages(scenario.agents).map(prepared.imageName)),
    deploy().then(() => inEach(runs.filter(isDeployed), awaitPods)),
  ]);
  const agentsOf = (run: RunContext) => links.map((link) => link.agentFor(runs.indexOf(run))) as [Agent, ...Agent[]];
  const tested = observed.map(({ run, recorder }) => ({
    ...run,
    run,
    recorder,
    traffic: new Traffic(run, agentsOf(run)),
  }));

  if (runs.some((run) => isGoing(run) && (run.prepared.initial?.service ?? run.prepared.scenario.ledger)))
    report('taking a baseline');
  const loggingIn = runs.filter((run) => run.prepared.scenario.login).slice(0, 1);
  await inEach(loggingIn, (run) => scenario.login && logIn(scenario.login, run, agentsOf(run), application));
  await inEach(tested, async ({ run, recorder, traffic, timeline }) => {
    const pod = timeline.pods.all().find(isServing);
    // A shell that starts in a live pod would set off a cluster's intrusion alarms.
    if (pod && !live) recorder.diagnostics.readProcessTrees(pod);
    await traffic.start(recorder).catch((error: unknown) => leaveOutOrThrow(error, run, application));
  });

  {
    using _failFast = scenario.failFast && !live ? failFast(application) : undefined;
    await applyFaults(application);
    await followUp(application);
  }
  await inEach(runs, watchAtRest);

  lifetime.throwIfAborted();
  await Promise.all(
    tested.map(async ({ run, recorder, traffic, timeline }) => {
      const isCutShort = timeline.last('halt')?.why === 'fail-fast';
      const troubled = timeline.pods
        .all()
        .filter((pod) => isCurrent(pod) && ((!isGoing(run) && !isCutShort) || pod.crashes.length > 0));
      if (isCutShort) await recorder.diagnostics.collect(troubled, 300);
      else await Promise.all([traffic.stop(), recorder.diagnostics.collect(troubled)]);
      for (const [name, check] of isGoing(run) ? Object.entries(scenario.checks) : [])
        timeline.record('check', { name, problem: await Promise.try(check, timeline).catch(messageOf) });
      timeline.record('end', {});
    }),
  );
}

/** One of several workloads that nobody named, whose port speaks an unknown protocol, runs on undisturbed. */
function leaveOutOrThrow(error: unknown, run: RunContext, { runs, prepared }: ApplicationContext): void {
  const others = runs.filter((other) => other !== run && other.timeline.last('halt')?.why !== 'untestable');
  if (!(error instanceof UnknownProtocol) || others.length === 0 || prepared.scenario.target.workload.length > 0)
    throw error;
  const reason = 'whose port speaks no protocol that no502 knows, and which was left undisturbed';
  run.timeline.record('halt', { why: 'untestable', reason });
  for (const { timeline } of others) timeline.record('workloadLeftOut', { name: run.workload.name, reason });
}
