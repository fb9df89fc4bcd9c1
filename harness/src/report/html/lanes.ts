import type { Blames } from '../../diagnosis/blame.ts';
import type { Facts, Failed, Span } from '../../analysis/facts.ts';
import { summarize } from '../../analysis/requests.ts';
import { isKill, type Shutdown } from '../../analysis/shutdowns.ts';
import type { Pod } from '../../timeline/pods.ts';
import type { Lane, Phase } from './data.ts';

const spanOf = (from: number, to: number): Span | undefined =>
  to > from ? { from: Math.round(from), to: Math.round(to) } : undefined;

/** A lane for each pod. All lanes together have about `mostBursts` bursts of failures at most. */
export function lanesOf(facts: Facts, blames: Blames, mostBursts: number): Lane[] {
  const { timeline, settings } = facts;
  const pods = timeline.pods.all();
  // A request that found no pod belongs on no lane.
  const { 'no-capacity': _, ...others } = blames;
  const ownBlames = Object.values(others);
  return pods.map((pod) => {
    const shutdown = facts.shutdownOf(pod.id);
    const endsAt = shutdown?.exitAt ?? pod.goneAt ?? timeline.endsAt;
    const { listedAt = Infinity, delistedAt = -Infinity } = pod;
    const routedUntil = Math.min(timeline.endsAt, delistedAt >= listedAt ? delistedAt + settings.lagMs : Infinity);
    const routed = spanOf(listedAt, routedUntil);
    const failures = burstsOf(
      ownBlames.flatMap(({ byPod }) => byPod.get(pod) ?? []),
      Math.max(2, mostBursts / pods.length),
    );
    return {
      name: pod.state.name,
      from: pod.createdAt,
      to: Math.round(Math.max(endsAt, routed?.to ?? 0, failures.at(-1)?.to ?? 0)),
      phases: [...runningPhases(pod, shutdown?.deletedAt ?? endsAt), ...(shutdown ? stoppingPhases(shutdown) : [])],
      exits: exitsOf(pod, shutdown),
      deadline: shutdown?.deadline,
      routed,
      gap: routed && shutdown && spanOf(shutdown.stoppedAt ?? shutdown.exitAt, routed.to),
      failures,
    };
  });
}

function phasesBetween(starts: [Phase['phase'], number][], endsAt: number): Phase[] {
  return starts.flatMap(([phase, from], index) => {
    const span = spanOf(from, Math.min(starts[index + 1]?.[1] ?? endsAt, endsAt));
    return span ? { phase, ...span } : [];
  });
}

function runningPhases({ readiness }: Pod, endsAt: number): Phase[] {
  return phasesBetween(
    readiness.map(({ ready, at }, index) => [ready ? 'ready' : index === 0 ? 'starting' : 'unready', at]),
    endsAt,
  );
}

export const stoppingPhases = ({ deletedAt, main, exitAt }: Shutdown): Phase[] =>
  phasesBetween(
    [
      ['hook', deletedAt],
      ['draining', main.signalAt],
    ],
    exitAt,
  );

function exitsOf({ crashes }: Pod, shutdown: Shutdown | undefined): Lane['exits'] {
  const ending = shutdown?.endings.find(({ killed }) => killed) ?? shutdown?.main;
  const last = ending?.exit ? [{ ...ending.exit, at: shutdown!.exitAt }] : [];
  return [...crashes.map((crash) => ({ ...crash, at: crash.finishedAt + 500 })), ...last].map((exit) => ({
    at: Math.round(exit.at),
    text: `exit ${exit.code} (${exit.reason})`,
    killed: isKill(exit),
  }));
}

function burstsOf(failures: Failed[], most: number): Lane['failures'] {
  if (failures.length === 0) return [];
  failures.sort((one, other) => one.at - other.at);
  const pauseMs = Math.max(500, (failures.at(-1)!.at - failures[0]!.at) / most);
  const bursts: Failed[][] = [];
  for (const failure of failures) {
    const burst = bursts.at(-1);
    if (burst && failure.at - burst.at(-1)!.at <= pauseMs) burst.push(failure);
    else bursts.push([failure]);
  }
  return bursts.map((burst) => ({ from: burst[0]!.at, to: burst.at(-1)!.at, text: summarize(burst) }));
}
