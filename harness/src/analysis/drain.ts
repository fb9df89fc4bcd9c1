import { sliceMs } from '../../wire/outcomes.ts';
import type { Entry, Kind } from '../timeline/entries.ts';
import type { Facts } from './facts.ts';
import { observedAt } from './observations.ts';
import { latencyPercentile } from './requests.ts';
import { wasNotBegun } from './reuse.ts';
import { learnedAt, type Shutdown } from './shutdowns.ts';
import { tolerances } from './tolerances.ts';

/** What one port of a stopping pod showed of its drain. */
export interface Drain {
  shutdown: Shutdown;
  port: number | undefined;
  /** `finished`: it met work in flight and finished it. `abandoned`: it dropped work that it had read, and was gone at once. */
  showed: 'finished' | 'abandoned' | 'nothing';
  /** Kept connections that it closed while they were in use, with no `Connection: close` first. */
  droppedConnections: Entry<'closed'>[];
  /** It dropped a half-sent request, and had no kept connection on which it could have shown a warning. */
  droppedUnannounced: boolean;
}

export interface Drains {
  all: Drain[];
  of(shutdown: Shutdown, port: number | undefined): Drain | undefined;
}

type OfPod = 'held' | 'aimed' | 'closed' | 'goodbye' | 'exited' | 'failed' | 'served';

/** The entries of one port of one pod, from its deletion on. */
type Evidence = { [K in OfPod]: Entry<K>[] };

/** A drain for each shutdown and each port under load. */
export function drainsOf(facts: Facts): Drains {
  const { timeline, shutdowns, load } = facts;
  const byPod = <K extends Kind & OfPod>(kind: K, endOf: (entry: Entry<K>) => number = () => Infinity) =>
    Map.groupBy(
      timeline
        .all(kind)
        .filter((entry) => endOf(entry) >= (facts.shutdownOf(entry.pod)?.pod.deletion?.earliest ?? NaN)),
      ({ pod }) => pod,
    );
  const entries = {
    held: byPod('held'),
    aimed: byPod('aimed'),
    exited: byPod('exited'),
    closed: byPod('closed', ({ at }) => at),
    goodbye: byPod('goodbye', ({ at }) => at),
    failed: byPod('failed', ({ at, ms }) => at + ms),
    served: byPod('served', ({ at, maxMs }) => at + maxMs),
  };
  const all = shutdowns.flatMap((shutdown) =>
    (load?.ports ?? []).map(({ port }): Drain => {
      const { id } = shutdown.pod;
      const own = <T extends { port?: number }>(each: Map<unknown, T[]>): T[] =>
        (each.get(id) ?? []).filter((entry) => entry.port === port);
      const evidence = {
        held: own(entries.held),
        aimed: own(entries.aimed),
        goodbye: own(entries.goodbye),
        failed: own(entries.failed),
        served: own(entries.served),
        exited: entries.exited.get(id) ?? [],
        closed: own(entries.closed).filter(
          ({ at, idleMs }) => at >= learnedAt(shutdown) && idleMs <= tolerances.busyConnectionMs,
        ),
      };
      return {
        shutdown,
        port,
        showed: read(evidence, shutdown, facts),
        droppedConnections: evidence.closed,
        droppedUnannounced: evidence.aimed.length === 0 && evidence.held.some(({ outcome }) => outcome === 'dropped'),
      };
    }),
  );
  const byShutdown = Map.groupBy(all, ({ shutdown }) => shutdown);
  return { all, of: (shutdown, port) => byShutdown.get(shutdown)?.find((drain) => drain.port === port) };
}

/** The strongest evidence comes first. */
function read(evidence: Evidence, shutdown: Shutdown, facts: Facts): Drain['showed'] {
  if (evidence.held.some(({ outcome }) => outcome === 'answered-after-close')) return 'finished';
  if (finishedSlowRequests(evidence, shutdown, facts)) return 'finished';
  if (droppedAndLeft(evidence, shutdown)) return 'abandoned';
  const finished =
    finishedLongRequest(evidence, shutdown) ||
    waitedForHeldRequest(evidence, shutdown) ||
    evidence.goodbye.some(({ stream }) => stream) ||
    (!facts.isAimed && hadRequestsInFlight(shutdown, facts));
  return finished ? 'finished' : 'nothing';
}

/** Sent back to back, a slow request is in flight whenever the pod chooses to stop. */
function finishedSlowRequests({ aimed, failed }: Evidence, shutdown: Shutdown, { load }: Facts): boolean {
  const slowMs = load?.aimsFreely ? tolerances.slowRequestMs : tolerances.coarsestAimMs;
  const lasted = aimed.some(({ at, ms, usualMs }) => usualMs >= slowMs && at + ms >= learnedAt(shutdown));
  return lasted && failed.every((failure) => failure.error !== 'cut' || wasNotBegun(failure));
}

/** Silence alone proves nothing: some servers that drain close a half-sent request too. They take longer to exit. */
function droppedAndLeft({ held, exited }: Evidence, { main }: Shutdown): boolean {
  const exitAt = exited.findLast(({ container }) => container === main.spec.name)?.at ?? main.exit?.latest ?? Infinity;
  return held.some(
    ({ at, ms, outcome }) => outcome === 'dropped' && Math.abs(exitAt - at - ms) <= tolerances.goneAtOnceMs,
  );
}

function finishedLongRequest({ served }: Evidence, { main }: Shutdown): boolean {
  return served.some(
    ({ at, maxMs }) => at + sliceMs <= main.signalAt && at + maxMs >= main.signalAt + tolerances.spanningMs,
  );
}

/** A server that listens to the end, as one with sync workers does, answered after the signal and then lost nothing. */
function waitedForHeldRequest({ held, failed, closed }: Evidence, { main }: Shutdown): boolean {
  const lostNothing = closed.length + failed.length === 0 && held.every(({ outcome }) => outcome !== 'dropped');
  return (
    lostNothing &&
    held.some(({ at, ms, outcome }) => outcome === 'answered' && at + ms >= main.signalAt + tolerances.spanningMs)
  );
}

/** All that format 1 recorded of a drain. */
function hadRequestsInFlight({ pod, main }: Shutdown, { timeline }: Facts): boolean {
  return (
    (latencyPercentile(timeline, 0.25) ?? 0) >= tolerances.slowRequestMs &&
    Number(observedAt(pod, 'inFlight', main.signalAt)) > 0
  );
}
