import { analyse } from '../analysis/index.ts';
import { deletePod, rollout } from '../faults/index.ts';
import { amongNeighbours, isSuspect } from '../verdict/application.ts';
import type { ApplicationContext, RunContext } from './context.ts';
import { applyFault, isDeployed } from './faults.ts';
import { inEach, isGoing } from './halt.ts';
import { awaitNoFailures } from './rest.ts';
import type { PreparedScenario } from './prepared.ts';

// Faults that the scenario does not list, for what its own leave unproven.

const labelsOf = (runs: RunContext[]): string[] => runs.map(({ prepared }) => prepared.label);

/**
 * A caller that is restarted together with its dependency learns the new addresses by luck. So the workloads that others
 * call are rolled once more, in as few rounds as keep the two apart. A release is tested as it is.
 */
export function calleeRounds({ workloads, scenario, release }: PreparedScenario): string[][] {
  if (release || !scenario.faults.some(({ type, workloads: named }) => type === 'rollout' && !named)) return [];
  const areLinked = (one: string, other: string): boolean =>
    workloads.some(
      ({ label, calls }) => (label === one && calls.includes(other)) || (label === other && calls.includes(one)),
    );
  const rounds: string[][] = [];
  for (const callee of new Set(workloads.flatMap(({ calls }) => calls))) {
    const round = rounds.find((each) => each.every((other) => !areLinked(callee, other)));
    if (round) round.push(callee);
    else rounds.push([callee]);
  }
  return rounds;
}

export async function followUp(application: ApplicationContext): Promise<void> {
  const { runs, prepared } = application;
  const { faults } = prepared.scenario;
  if (faults.some(({ type }) => type === 'command')) return;

  // A rollout shows only the old version's shutdown.
  const lacksNewShutdown = ({ timeline, members }: RunContext): boolean =>
    members.version === 'new' &&
    !timeline.pods.all().some(({ state, deletion }) => deletion && state.version === 'new');
  for (let round = 0; round < 2 && runs.some(lacksNewShutdown); round++)
    await applyFault(deletePod({ workload: labelsOf(runs.filter(lacksNewShutdown)) }), application);

  for (const workload of calleeRounds(prepared)) await applyFault(rollout({ workload }), application);

  for (const [index, run] of runs.entries()) {
    const hasErrors = runs.length > 1 && isGoing(run) && isDeployed(run) && run.timeline.last('failed');
    const analysis = hasErrors && amongNeighbours(runs.map(({ timeline }) => analyse(timeline)))[index];
    if (!analysis || !isSuspect(analysis)) continue;
    // Requests that hang from the fault before would otherwise fail during this one, and be taken for the suspect's own.
    await inEach([run], awaitNoFailures);
    await applyFault(rollout({ workload: labelsOf([run]) }), application);
  }
}
