import type { Facts, Failed, Span } from '../../analysis/facts.ts';
import { lagEndsAt, routedUntil } from '../../analysis/lag.ts';
import { summarize } from '../../analysis/requests.ts';
import { isKill, type Ending, type Shutdown } from '../../analysis/shutdowns.ts';
import type { Pod } from '../../timeline/pods.ts';
import type { Lane, Track } from './data.ts';
import type { FailureGroup } from './failure-groups.ts';
import { phasesBetween, runningPhases, spanOf, stoppingPhases } from './phases.ts';

/** A lane for each pod. All lanes together have about `mostBursts` bursts of failures at most. */
export function lanesOf(facts: Facts, groups: FailureGroup[], mostBursts: number): Lane[] {
  const { timeline } = facts;
  const pods = timeline.pods.all();
  const groupsByPod = Map.groupBy(groups, ({ pod }) => pod);
  return pods.map((pod) => {
    const shutdown = facts.shutdownOf(pod.id);
    const endsAt = shutdown?.exitAt ?? pod.goneAt ?? timeline.endsAt;
    const routed = routedSpan(pod, shutdown, facts);
    const failures = burstsOf(
      groupsByPod.get(pod)?.flatMap((group) => group.failures) ?? [],
      Math.max(2, mostBursts / pods.length),
    );
    const containers = shutdown?.endings.map((ending) => containerTrack(shutdown, ending, facts)) ?? [];
    // A lone container is drawn on its pod's own lane.
    const lone = containers.length === 1 ? containers.pop() : undefined;
    const stopping = lone?.phases ?? phasesBetween([['stopping', shutdown?.deletedAt ?? endsAt]], endsAt);
    const crashes = pod.crashes.map((crash) => exitMark(crash.container, { ...crash, at: crash.finishedAt + 500 }));
    return {
      name: pod.state.name,
      version: pod.state.version,
      from: pod.createdAt,
      to: Math.round(Math.max(endsAt, routed?.to ?? 0, failures.at(-1)?.to ?? 0)),
      phases: [...runningPhases(pod, shutdown?.deletedAt ?? endsAt), ...stopping],
      signalAt: lone?.signalAt,
      exits: [...crashes, ...(lone?.exits ?? [])],
      containers,
      deadline: shutdown?.deadline,
      routed,
      gap: routed && shutdown && spanOf(shutdown.stoppedAt ?? shutdown.exitAt, routed.to),
      failures,
    };
  });
}

function routedSpan(
  { listedAt, delistedAt = -Infinity }: Pod,
  shutdown: Shutdown | undefined,
  facts: Facts,
): Span | undefined {
  if (listedAt === undefined) return undefined;
  // A pod also leaves the endpoints when it stops being ready, which may be long before its deletion.
  const leftAt = delistedAt >= listedAt ? lagEndsAt('gateway', delistedAt, facts) : Infinity;
  const until = shutdown && leftAt > shutdown.deletedAt ? routedUntil('gateway', shutdown, facts) : leftAt;
  return spanOf(listedAt, Math.min(until, facts.timeline.endsAt));
}

function containerTrack(shutdown: Shutdown, ending: Ending, facts: Facts): Track {
  const { spec, exit, signalAt, signalKnown } = ending;
  const wasSignalled = signalKnown && !shutdown.killedOnPurpose;
  return {
    name: spec.name,
    phases: stoppingPhases(shutdown, ending, exit?.at ?? shutdown.exitAt, facts),
    signalAt: wasSignalled ? Math.round(Math.min(signalAt, exit?.at ?? Infinity)) : undefined,
    exits: exit ? [exitMark(spec.name, exit)] : [],
  };
}

const exitMark = (container: string, exit: { at: number; code: number; reason: string }): Track['exits'][number] => ({
  at: Math.round(exit.at),
  text: `${container}: exit ${exit.code} (${exit.reason})`,
  killed: isKill(exit),
});

function burstsOf(failures: Failed[], most: number): Lane['failures'] {
  failures.sort((one, other) => one.at - other.at);
  const pauseMs = Math.max(500, ((failures.at(-1)?.at ?? 0) - (failures[0]?.at ?? 0)) / most);
  const bursts: (Span & { own: Failed[] })[] = [];
  for (const failure of failures) {
    const burst = bursts.at(-1);
    if (burst && failure.at - burst.to <= pauseMs) {
      burst.to = failure.at;
      burst.own.push(failure);
    } else bursts.push({ from: failure.at, to: failure.at, own: [failure] });
  }
  return bursts.map(({ own, ...span }) => ({ ...span, text: summarize(own) }));
}
