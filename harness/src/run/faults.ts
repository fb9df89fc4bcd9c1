import type { Fault, FaultContext } from '../faults/fault.ts';
import { formatSeconds } from '../support/duration.ts';
import { ApiError } from '../cluster/api/api.ts';
import { InputError, messageOf, SetupError } from '../support/errors.ts';
import { isServing } from '../timeline/pods.ts';
import { Stuck } from './halt.ts';
import { settle } from './settle.ts';
import type { RunContext } from './context.ts';

/** For this long after a pod became ready, the kubelet holds its SIGTERM back, which would pass for a hook. */
const newPodMs = 3200;

/** What goes wrong in the user's own fault is a mistake in the scenario, unless the cluster itself failed. */
function blameOnFault({ name }: Fault, error: unknown): unknown {
  const isBadRequest = error instanceof ApiError && [400, 404, 405, 415, 422].includes(error.status);
  if (!isBadRequest && [Stuck, SetupError, InputError].some((known) => error instanceof known)) return error;
  const stack = (error instanceof Error && error.stack) || messageOf(error);
  return new InputError(`The scenario's own fault "${name}" threw ${stack}`, { cause: error });
}

/** Applies each fault in turn, and waits for it to settle. */
export async function applyFaults(run: RunContext): Promise<void> {
  const { prepared, cluster, api, workload, timeline, undo, signal, report } = run;
  const { faults, repeat, readyTimeout } = prepared.scenario;

  const context: FaultContext = {
    workload,
    container: timeline.last('workload')!.serving!,
    api,
    kindNodes: cluster.own ? cluster.nodes : [],
    timeline,
    undo,
    imageName: prepared.imageName,
    pods: () => timeline.pods.all().filter(isServing),
    settle: () => settle(run),
    async until(what, holds) {
      if (!(await timeline.until(holds, readyTimeout, signal)))
        throw new Stuck(`The run waited ${formatSeconds(readyTimeout)} for ${what}.`);
    },
    hold: async (ms) => void (await timeline.until(() => false, ms, signal)),
    async apply(fault: Fault) {
      const [oldest, another] = context.pods();
      const settledInAt = oldest && !(fault.isGradual && another) ? oldest.readyAt! + newPodMs : 0;
      await context.hold(settledInAt - timeline.now());
      report(fault.name);
      timeline.record('fault', {
        name: fault.name,
        type: fault.type,
        image: fault.endsOn && prepared.imageName(fault.endsOn),
      });
      await perform(fault);
      await settle(run);
      timeline.record('settled', {});
    },
  };
  async function perform(fault: Fault): Promise<void> {
    try {
      await fault.run(context);
    } catch (error) {
      throw fault.isBuiltIn || signal.aborted ? error : blameOnFault(fault, error);
    }
  }
  for (let round = 0; round < repeat; round++) {
    for (const fault of faults) await (fault.isSeries ? perform(fault) : context.apply(fault));
  }
}
