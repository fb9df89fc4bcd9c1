import type { ContainerSpec } from '../timeline/entries.ts';
import { isDeleted, isLost, type DeletedPod, type Pod } from '../timeline/pods.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { durationOf, type Duration } from './duration.ts';
import { hookFailureOf, sleptMs, type HookFailure } from './hooks.ts';
import { announcedAt, closedAt, silentAt, unreadyAt } from './observations.ts';

/** How one container of a deleted pod ended. */
export interface Ending {
  spec: ContainerSpec;
  /** When its hook ended and SIGTERM came. Only a runtime on this machine tells that. Otherwise it follows from the hook. */
  signalAt: number;
  /** False for a hook whose length the spec does not tell and whose end nothing showed. */
  signalKnown: boolean;
  hookFailure?: HookFailure;
  /** How long a hook that only sleeps kept the deletion from it. */
  sleptMs: number;
  /** The kubelet gives the time to the second; `at` is the runtime's, or the best estimate from `earliest` to `latest`. */
  exit?: { code: number; reason: string; at: number; earliest: number; latest: number };
  killed: boolean;
}

/** How a deleted pod ended. */
export interface Shutdown {
  pod: DeletedPod;
  stoppedBy: string;
  deletedAt: number;
  deadline: number;
  endings: Ending[];
  /** The container that takes the traffic, or else the first. */
  main: Ending;
  /** When it stopped taking new connections, by refusing them or by leaving them unanswered. */
  stoppedAt?: number;
  exitAt: number;
  duration: Duration;
  /** A fault killed it on purpose. */
  killedOnPurpose: boolean;
  /** Its containers were seen to have no socket to one another. */
  unlinked: boolean;
}

export const isKill = ({ code, reason }: { code: number; reason: string }): boolean =>
  reason === 'OOMKilled' || (code === 137 && !isLost({ reason }));

/** The pod had been ready, and no fault killed it on purpose: its end says something of the workload. */
export const isGraceful = ({ killedOnPurpose, pod }: Shutdown): boolean =>
  !killedOnPurpose && pod.readyAt !== undefined;

/** The container whose signal begins the shutdown. A native sidecar gets its own only once the application has gone. */
export const firstSignalled = ({ main, endings }: Shutdown): Ending =>
  main.spec.sidecar ? (endings[0] ?? main) : main;

/** When a port stopped taking new connections: the main one, unless another is named. */
export const stoppedAtOn = ({ pod, stoppedAt }: Shutdown, port: number | undefined): number | undefined =>
  port === undefined ? stoppedAt : closedAt(pod, port);

/** The earliest that anything in the pod can have known of its deletion: a hook that only sleeps keeps it back. */
export const learnedAt = ({ pod, endings }: Shutdown): number =>
  pod.deletion.earliest + Math.min(...endings.filter(({ spec }) => !spec.sidecar).map((ending) => ending.sleptMs));

/** Each pod that ran and was deleted once the test had begun, in the order of deletion. */
export function shutdownsOf(timeline: Timeline): Shutdown[] {
  const from = (timeline.last('load') ?? timeline.all('fault')[0])?.at ?? Infinity;
  const serving = timeline.last('workload')?.serving;
  const killedOnPurpose = new Set(timeline.all('intendedDisruption').map(({ pod }) => pod));
  const ran = (pod: Pod): boolean => pod.readyAt !== undefined || pod.exits.values().some((exit) => !isLost(exit));
  const pods = timeline.pods
    .all()
    .filter(isDeleted)
    .filter((pod) => pod.deletion.seenAt >= from && ran(pod));
  const overdue = killedLate(pods.filter(({ id }) => !killedOnPurpose.has(id)));
  return pods
    .map((pod): Shutdown => {
      const { at: deletedAt, seenAt, graceMs } = pod.deletion;
      const mainName = pod.specs.find(({ name }) => name === serving)?.name ?? pod.specs[0]?.name;
      const ordinary = pod.specs
        .filter(({ sidecar }) => !sidecar)
        .map((spec) => endingOf(pod, spec, spec.name === mainName, deletedAt, overdue));
      const released = Math.min(deletedAt + graceMs, Math.max(...ordinary.map(({ exit }) => exit?.at ?? 0)));
      const sidecars = pod.specs
        .filter(({ sidecar }) => sidecar)
        .map((spec) => endingOf(pod, spec, spec.name === mainName, Math.max(deletedAt, released), overdue));
      const endings = [...ordinary, ...sidecars];
      const main = endings.find(({ spec }) => spec.name === mainName)!;
      const lastSeen = pod.goneAt ?? timeline.endsAt;
      const stoppedAt = Math.min(closedAt(pod) ?? Infinity, Math.max(silentAt(pod) ?? Infinity, main.signalAt - 500));
      return {
        pod,
        stoppedBy: timeline.all('fault').findLast(({ at }) => at <= seenAt)?.name ?? 'unknown',
        deletedAt,
        deadline: deletedAt + graceMs,
        endings,
        main,
        stoppedAt: stoppedAt < Infinity ? Math.max(deletedAt, stoppedAt) : undefined,
        exitAt: Math.max(...endings.map(({ exit }) => exit?.at ?? lastSeen)),
        duration: durationOf(pod, main),
        killedOnPurpose: killedOnPurpose.has(pod.id),
        unlinked: timeline.last('sockets')?.internal === false,
      };
    })
    .toSorted((one, other) => one.deletedAt - other.deletedAt);
}

/**
 * The containers that were only ever killed well past the deadline. The kubelet gives two more seconds to one whose hook
 * ran up to it. A busy kubelet is late too, but not with every pod.
 */
function killedLate(pods: DeletedPod[]): Set<string> {
  const [late, punctual] = [new Set<string>(), new Set<string>()];
  for (const { exits, deletion } of pods) {
    for (const [name, exit] of exits) {
      const overMs = Math.min(exit.finishedAt + 1000, exit.seenAt) - deletion.at - deletion.graceMs;
      if (isKill(exit)) (overMs >= 1500 ? late : punctual).add(name);
    }
  }
  return late.difference(punctual);
}

function endingOf(
  pod: DeletedPod,
  spec: ContainerSpec,
  isMain: boolean,
  releasedAt: number,
  overdue: Set<string>,
): Ending {
  const { at: deletedAt, earliest: earliestDeletion, graceMs } = pod.deletion;
  const deadline = deletedAt + graceMs;
  const logs = pod.logs.filter(({ container, at }) => container === spec.name && at >= deletedAt);
  const closed = isMain ? closedAt(pod) : undefined;
  const recorded = pod.exits.get(spec.name);
  const killed = recorded !== undefined && isKill(recorded);

  const exactly = (kind: 'signalled' | 'exited'): number[] =>
    pod.runtimeEvents.flatMap((event) =>
      event.kind === kind && event.container === spec.name && event.at >= earliestDeletion ? event.at : [],
    );

  let exit: Ending['exit'];
  if (recorded && !isLost(recorded)) {
    const { code, reason, finishedAt, seenAt } = recorded;
    const latest = Math.max(deletedAt, Math.min(finishedAt + 1000, seenAt));
    const lastOpen = closed === undefined ? 0 : closed - 50;
    const earliest = Math.min(latest, Math.max(finishedAt, deletedAt, lastOpen, logs.at(-1)?.at ?? 0));
    exit = { code, reason, earliest, latest, at: (earliest + latest) / 2 };
    if (killed && reason !== 'OOMKilled' && deadline <= latest) exit.at = Math.max(earliest, deadline);
  }

  const hookFailure = hookFailureOf(pod, spec, exit, killed);
  const signs = [
    announcedAt(pod, spec.name, deletedAt),
    isMain ? unreadyAt(pod) : undefined,
    killed ? undefined : closed,
  ];
  const firstSign = Math.min(...signs.filter((at) => at !== undefined));
  const hookMs = spec.hook ? (spec.hook.seconds ?? Infinity) * 1000 : 0;
  const seenEnd = killed && overdue.has(spec.name) ? deadline : firstSign;
  const hookEnd = hookFailure?.at ?? (hookMs < Infinity ? deletedAt + hookMs : seenEnd);
  const signalKnown = hookEnd < Infinity;
  const signalAt = Math.max(
    releasedAt,
    signalKnown ? Math.min(hookEnd, deadline, exit?.latest ?? Infinity) : deletedAt,
  );
  if (exit && signalAt > exit.earliest && signalAt < exit.latest && !killed) exit.at = (signalAt + exit.latest) / 2;
  const [[signalledAt], exitedAt] = [exactly('signalled'), exactly('exited').at(-1)];
  if (exit && exitedAt !== undefined) exit.at = Math.max(deletedAt, exitedAt);
  // A hook that does more than sleep may begin the shutdown by itself, long before the signal.
  // The runtime also logs a signal for a container that has ended by then.
  const isExact = signalledAt !== undefined && signalledAt <= (exitedAt ?? Infinity) && hookMs < Infinity;
  return {
    spec,
    signalAt: isExact ? Math.max(deletedAt, signalledAt) : signalAt,
    signalKnown,
    hookFailure,
    sleptMs: sleptMs(pod, spec, hookFailure),
    exit,
    killed,
  };
}
