import { ApiError } from '../cluster/api/api.ts';
import type { Fault, FaultContext } from '../faults/fault.ts';
import { formatSeconds } from '../support/duration.ts';
import { InputError, messageOf, SetupError } from '../support/errors.ts';
import { isServing } from '../timeline/pods.ts';
import { rollsByItself } from '../workloads/index.ts';
import { runCommand } from './command.ts';
import type { ApplicationContext, RunContext } from './context.ts';
import { inEach, isGoing, Stuck } from './halt.ts';
import { deployVersion } from './release.ts';
import { settle } from './settle.ts';

/** For this long after a pod became ready, the kubelet holds its SIGTERM back, which would pass for a hook. */
const newPodMs = 3200;

/** What goes wrong in the user's own fault is a mistake in the scenario, unless the cluster itself failed. */
function blameOnFault({ name }: Fault, error: unknown): unknown {
  const isBadRequest = error instanceof ApiError && [400, 404, 405, 415, 422].includes(error.status);
  if (!isBadRequest && [Stuck, SetupError, InputError].some((known) => error instanceof known)) return error;
  const stack = (error instanceof Error && error.stack) || messageOf(error);
  return new InputError(`The scenario's own fault "${name}" threw ${stack}`, { cause: error });
}

/** A workload that the release adds has no pods until the upgrade, or after a downgrade. */
export const isDeployed = ({ prepared, members }: RunContext): boolean =>
  prepared.initial !== undefined || members.version === 'new';

function actsOn({ type, workloads }: Fault, run: RunContext): boolean {
  const { label, changes, target } = run.prepared;
  if (type === 'upgrade' || type === 'downgrade') {
    const isThere = run.members.version === (type === 'upgrade' ? 'new' : 'old');
    return !isThere && changes === 'template' && rollsByItself(target.workload.object);
  }
  return isDeployed(run) && (workloads?.includes(label) ?? true);
}

/** Applies the scenario's faults in turn. */
export async function applyFaults(application: ApplicationContext): Promise<void> {
  const { faults, repeat } = application.prepared.scenario;
  const all = Array.from({ length: repeat }, () => faults).flat();
  for (const [index, fault] of all.entries()) {
    const lead = application.runs.find(isGoing);
    if (fault.isSeries && lead) await inEach([lead], (run) => perform(fault, run, application, application.runs));
    else await applyFault(fault, application, { next: all[index + 1] });
  }
}

/** Applies one fault to all its workloads at once, and waits for it to settle. `among` are the workloads that record it. */
export async function applyFault(
  fault: Fault,
  application: ApplicationContext,
  { among = application.runs, next }: { among?: RunContext[]; next?: Fault } = {},
): Promise<void> {
  const targets = among.filter((run) => isGoing(run) && actsOn(fault, run));
  const affected = fault.runs === 'once' ? among : targets;
  await inEach(targets, (run) => awaitSettledIn(run, fault));
  const lead = affected.find(isGoing);
  if (!lead) return;

  application.report(
    fault.workloads ? `${fault.name} of ${targets.map(({ prepared }) => prepared.name).join(', ')}` : fault.name,
  );
  for (const run of among.filter(isGoing)) {
    const { name, type, endsOn } = fault;
    const image =
      endsOn && targets.includes(run) && run.prepared.takes.includes(endsOn)
        ? run.prepared.imageName(endsOn)
        : undefined;
    run.timeline.record('fault', { name, type, image, elsewhere: targets.includes(run) ? undefined : true });
  }
  const act = (run: RunContext): Promise<void> => perform(fault, run, application, [run]);
  if (fault.runs === 'once') {
    const acting = act(lead);
    await inEach(affected, () => acting);
  } else if (fault.runs === 'in-turn') for (const run of targets) await inEach([run], act);
  else await inEach(targets, act);

  // The next fault need not wait for old pods that only sleep in their hooks. A whole rollout does, so that it starts
  // from rest. With several workloads, the node has enough to do.
  const overlaps = Boolean(fault.isGraceful && next?.isGraceful && !next.isGradual) && among.length === 1;
  await inEach(affected.filter(isDeployed), (run) => settle(run, overlaps && (run.prepared.target.replicas ?? 0) > 1));
  for (const { timeline } of among.filter(isGoing)) timeline.record('settled', {});
}

async function awaitSettledIn({ timeline, signal }: RunContext, { isGradual, type }: Fault): Promise<void> {
  const pods = timeline.pods.all().filter(isServing);
  const [oldest, another] =
    type === 'deletePod' && pods.some(({ state }) => state.version === 'new')
      ? pods.filter(({ state }) => state.version === 'new')
      : pods;
  const settledInAt =
    oldest?.readyAt !== undefined && !(isGradual && another) && type !== 'command' ? oldest.readyAt + newPodMs : 0;
  await timeline.until(() => timeline.now() >= settledInAt, Infinity, signal);
}

async function perform(
  fault: Fault,
  run: RunContext,
  application: ApplicationContext,
  among: RunContext[],
): Promise<void> {
  const { prepared, cluster, api, workload, timeline, undo, signal } = run;
  const { readyTimeout, seed } = prepared.scenario;
  const context: FaultContext = {
    workload,
    container: timeline.last('workload')?.serving ?? '',
    api,
    kindNodes: cluster.own ? cluster.nodes : [],
    timeline,
    undo,
    seed,
    imageName: prepared.imageName,
    takesImage: (image) => prepared.takes.includes(image) || application.runs.length === 1,
    pods: () => timeline.pods.all().filter(isServing),
    settle: () => settle(run),
    async until(what, holds) {
      if (!(await timeline.until(holds, readyTimeout, signal)))
        throw new Stuck(`The run waited ${formatSeconds(readyTimeout)} for ${what}.`);
    },
    hold: async (ms) => void (await timeline.until(() => false, ms, signal)),
    apply: (step) => applyFault(step, application, { among }).then(() => signal.throwIfAborted()),
    deploy: (version) => deployVersion(application, version),
    runCommand: (command) => runCommand(application, command),
  };
  try {
    await fault.run(context);
  } catch (error) {
    throw fault.isBuiltIn || signal.aborted ? error : blameOnFault(fault, error);
  }
}
