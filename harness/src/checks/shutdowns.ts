import type { ContainerSpec, Entry, Sighted } from '../timeline/entries.ts';
import type { Pod } from '../timeline/pods.ts';
import { loggedShutdownMs, shutdownMention } from '../timeline/shutdown-log.ts';
import type { Timeline } from '../timeline/timeline.ts';

/** How one container of a deleted pod ended. */
export interface Ending {
  spec: ContainerSpec;
  /** When its hook ended and SIGTERM came. Kubernetes does not report that, so it follows from the hook. */
  signalAt: number;
  /** False for a hook whose length the spec does not tell and whose end nothing showed. */
  signalKnown: boolean;
  hookFailure?: { at: number; error?: string };
  /** The kubelet gives the time to the second; `at` is the best estimate from `earliest` to `latest`. */
  exit?: { code: number; reason: string; at: number; earliest: number; latest: number };
  killed: boolean;
}

/** How a deleted pod ended. */
export interface Shutdown {
  pod: Pod;
  stoppedBy: string;
  deletedAt: number;
  deadline: number;
  endings: Ending[];
  /** The container that takes the traffic, or else the first. */
  main: Ending;
  /** When it stopped taking new connections, by refusing them or by leaving them unanswered. */
  stoppedAt?: number;
  exitAt: number;
  duration: { ms: number; source: 'metric' | 'log' | 'observed' };
  /** A fault killed it on purpose. */
  harmed: boolean;
}

export const isKill = ({ code, reason }: { code: number; reason: string }): boolean =>
  reason === 'OOMKilled' || (code === 137 && reason !== 'ContainerStatusUnknown');

export const sightAt = (pod: Pod, of: Sighted, at: number): number | string | undefined =>
  pod.sights[of]?.findLast((sight) => sight.at <= at)?.value;

/** The first sight of the run of them, up to the last, for which `holds` is true. */
function sightFrom(pod: Pod, of: Sighted, holds: (value: number | string) => boolean): Entry<'sight'> | undefined {
  const sights = pod.sights[of] ?? [];
  return sights[sights.findLastIndex(({ value }) => !holds(value)) + 1];
}

export const closedAt = (pod: Pod): number | undefined => sightFrom(pod, 'port', (value) => value !== 'open')?.at;

/** When the readiness endpoint turned from a success to an error status after the deletion. */
export const unreadyAt = (pod: Pod): number | undefined =>
  pod.sights.ready?.find(({ at, value }) => at >= pod.deletion!.at && Number(value) >= 400)?.at;

/** Each pod that ran and was deleted once the test had begun, in the order of deletion. */
export function shutdownsOf(timeline: Timeline): Shutdown[] {
  const from = (timeline.last('load') ?? timeline.all('fault')[0])?.at ?? Infinity;
  const serving = timeline.last('workload')?.serving;
  const harmed = new Set(timeline.all('harm').map(({ pod }) => pod));
  const ran = (pod: Pod): boolean =>
    pod.readyAt !== undefined || pod.exits.values().some(({ reason }) => reason !== 'ContainerStatusUnknown');
  return timeline.pods
    .all()
    .filter((pod) => pod.deletion && pod.deletion.seenAt >= from && ran(pod))
    .map((pod): Shutdown => {
      const { at: deletedAt, seenAt, graceMs } = pod.deletion!;
      const mainName = pod.specs.find(({ name }) => name === serving)?.name ?? pod.specs[0]!.name;
      const ordinary = pod.specs
        .filter(({ sidecar }) => !sidecar)
        .map((spec) => endingOf(pod, spec, spec.name === mainName, 0));
      const released = Math.min(deletedAt + graceMs, Math.max(...ordinary.map(({ exit }) => exit?.at ?? 0)));
      const sidecars = pod.specs
        .filter(({ sidecar }) => sidecar)
        .map((spec) => endingOf(pod, spec, spec.name === mainName, released));
      const endings = [...ordinary, ...sidecars];
      const main = endings.find(({ spec }) => spec.name === mainName)!;
      const lastSeen = pod.goneAt ?? timeline.endsAt;
      const silentAt = sightFrom(pod, 'answer', (value) => typeof value === 'string')?.at;
      const stops = [closedAt(pod), silentAt && Math.max(silentAt, main.signalAt - 500)].filter(
        (at) => at !== undefined,
      );
      return {
        pod,
        stoppedBy: timeline.all('fault').findLast(({ at }) => at <= seenAt)?.name ?? 'unknown',
        deletedAt,
        deadline: deletedAt + graceMs,
        endings,
        main,
        stoppedAt: stops.length > 0 ? Math.max(deletedAt, Math.min(...stops)) : undefined,
        exitAt: Math.max(...endings.map(({ exit }) => exit?.at ?? lastSeen)),
        duration: durationOf(pod, main, lastSeen),
        harmed: harmed.has(pod.id),
      };
    })
    .toSorted((one, other) => one.deletedAt - other.deletedAt);
}

function endingOf(pod: Pod, spec: ContainerSpec, isMain: boolean, releasedAt: number): Ending {
  const { at: deletedAt, graceMs } = pod.deletion!;
  const deadline = deletedAt + graceMs;
  const logs = pod.logs.filter(({ container, at }) => container === spec.name && at >= deletedAt);
  const closed = isMain ? closedAt(pod) : undefined;
  const recorded = pod.exits.get(spec.name);
  const killed = recorded !== undefined && isKill(recorded);

  let exit: Ending['exit'];
  if (recorded && recorded.reason !== 'ContainerStatusUnknown') {
    const { code, reason, finishedAt, seenAt } = recorded;
    const latest = Math.max(deletedAt, Math.min(finishedAt + 1000, seenAt));
    const lastOpen = closed === undefined ? 0 : closed - 50;
    const earliest = Math.min(latest, Math.max(finishedAt, deletedAt, lastOpen, logs.at(-1)?.at ?? 0));
    exit = { code, reason, earliest, latest, at: (earliest + latest) / 2 };
    if (killed && reason !== 'OOMKilled' && deadline <= latest) exit.at = Math.max(earliest, deadline);
  }

  const hookFailure = hookFailureOf(pod, spec, exit);
  const signs = [
    logs.find(({ line }) => shutdownMention(line))?.at,
    isMain ? unreadyAt(pod) : undefined,
    killed ? undefined : closed,
  ];
  const firstSign = Math.min(...signs.filter((at) => at !== undefined));
  const hookMs = spec.hook ? (spec.hook.seconds ?? Infinity) * 1000 : 0;
  const hookEnd = hookFailure?.at ?? (hookMs < Infinity ? deletedAt + hookMs : firstSign);
  // The kubelet gives two more seconds to a container whose hook ran up to the deadline.
  const outlasted = killed && exit!.latest >= deadline + 1500;
  const signalKnown = hookEnd < Infinity || outlasted;
  const signalAt = Math.max(releasedAt, signalKnown ? Math.min(hookEnd, deadline) : deletedAt);
  if (exit && signalAt > exit.earliest && signalAt < exit.latest && !killed) exit.at = (signalAt + exit.latest) / 2;
  return { spec, signalAt, signalKnown, hookFailure, exit, killed };
}

/** A hook that still runs when its container ends gives the same event, and is no failure. */
function hookFailureOf(pod: Pod, { name }: ContainerSpec, exit: Ending['exit']): Ending['hookFailure'] {
  const find = (reason: string) => pod.events.find((event) => event.reason === reason && event.container === name);
  const [failure, error] = [find('FailedPreStopHook'), find('HookError')?.message];
  if (!failure) return undefined;
  const afterKill = exit && isKill(exit) && failure.at >= exit.earliest;
  const afterExit = error
    ? /exited with 137|\bEOF\b|connection reset/.test(error)
    : exit && failure.at > exit.earliest + 300;
  return afterKill || afterExit ? undefined : { at: failure.at, error };
}

function durationOf(pod: Pod, main: Ending, lastSeen: number): Shutdown['duration'] {
  // A gauge that is 0, or has not moved since before the signal, has not been set by this shutdown.
  const metric = pod.sights.metric?.findLast(({ at, value }) => at >= main.signalAt - 500 && Number(value) > 0);
  const isOld =
    metric === pod.sights.metric?.[0] && metric && Number(metric.value) * 1000 > metric.at - pod.deletion!.at + 1000;
  if (metric && !isOld) return { ms: Number(metric.value) * 1000, source: 'metric' };
  const lines = pod.logs.filter(({ at, container }) => container === main.spec.name && at >= pod.deletion!.at - 100);
  const logged = lines.map(({ line }) => loggedShutdownMs(line)).findLast((ms) => ms !== undefined);
  if (logged !== undefined && !main.killed) return { ms: logged, source: 'log' };
  return { ms: Math.max(0, (main.exit?.at ?? lastSeen) - main.signalAt), source: 'observed' };
}
