import type { Pod } from '../timeline/pods.ts';
import { within, type Facts, type Failed } from './facts.ts';
import { sightAt, type Ending, type Shutdown } from './shutdowns.ts';
import { isIngressError, isRefusal, podFinder } from './suspects.ts';

/** What a failed request is put down to. The last three do not count against the workload. */
export type Blame =
  | 'baseline'
  | 'resting'
  | 'no-capacity'
  | 'killed'
  | 'sidecar-order'
  | 'ready-too-early'
  | 'routing-lag'
  | 'errors-while-draining'
  | 'requests-cut'
  | 'unexplained'
  | 'expected'
  | 'doubtful'
  | 'readiness';

export interface Blamed {
  failures: Failed[];
  byPod: Map<Pod, Failed[]>;
}

export type Blames = Partial<Record<Blame, Blamed>>;

/** kube-proxy follows a deletion within about a second on a healthy node. */
const kubeProxyMs = 2000;
/** How long the endpoints may take to follow a deletion before the delay counts as the cluster's own. */
const delistingMs = 250;
/** Failures of a new pod that are further apart than this are no longer its first. */
const warmingGapMs = 1500;

export function blameFailures(facts: Facts): Blames {
  const podOf = podFinder(facts);
  const failures = facts.timeline.all('failed').toSorted((one, other) => one.at - other.at);
  const warmingUntil = new Map<Pod, number>();
  const sidecars = new Map<Shutdown, boolean>();
  const settledAt = facts.timeline.last('settled')?.at ?? -1;
  const restsFrom = settledAt >= (facts.timeline.last('fault')?.at ?? Infinity) ? settledAt : Infinity;
  const stalls = facts.timeline.all('stall').filter(({ ms }) => ms >= 1000);

  function isWarming(failure: Failed, pod: Pod): boolean {
    if (pod.createdAt < facts.firstFaultAt) return false;
    const hadOpened = pod.sights.port?.some(({ at, value }) => value === 'open' && at <= failure.at);
    if (isRefusal(failure) && !hadOpened && sightAt(pod, 'port', failure.at) !== undefined) return true;
    const until = warmingUntil.get(pod) ?? (pod.readyAt ?? pod.createdAt) + warmingGapMs;
    if (failure.at > until || failure.at >= (pod.deletion?.at ?? Infinity)) return false;
    warmingUntil.set(pod, Math.max(until, failure.at + warmingGapMs));
    return true;
  }

  function ofShutdown(failure: Failed, shutdown: Shutdown): Blame {
    const { at, ms, error, route } = failure;
    if (shutdown.harmed) return 'expected';
    if (failure.readiness && error === 'status') return 'readiness';
    // A new connection that a closing listener had not yet taken up is reset. The witness's were, from `stoppedAt` on.
    const tooLate = route !== 'kept' && at >= (shutdown.stoppedAt ?? Infinity) - 100 && error !== 'status';
    const turnedAway = isRefusal(failure) || isIngressError(failure) || tooLate;
    if (turnedAway && at > routedUntil(failure, shutdown, facts)) return 'doubtful';
    if (shutdown.main.killed && at + ms >= shutdown.main.exit!.earliest - 100) return 'killed';
    // Only a pod's first failure can show what its failures began with.
    if (!sidecars.has(shutdown)) sidecars.set(shutdown, earlyLeaver(shutdown, failure) !== undefined);
    if (sidecars.get(shutdown)) return 'sidecar-order';
    if (turnedAway) return 'routing-lag';
    return error === 'status' ? 'errors-while-draining' : 'requests-cut';
  }

  function blame(failure: Failed, pod: Pod | undefined): Blame {
    const { at, ms, error } = failure;
    const waited = error === 'timeout' || error === 'unreachable';
    if (waited && stalls.some((stall) => stall.at < at + ms && stall.at + stall.ms > at)) return 'doubtful';
    if (at + ms < facts.firstFaultAt) return 'baseline';
    if (within(facts.outages, at + ms) || within(facts.outages, at)) return 'expected';
    if (error === 'no-endpoint') return 'no-capacity';
    const couldBeVacancy = !failure.pod && (isRefusal(failure) || isIngressError(failure));
    if (couldBeVacancy && within(facts.vacancies, at, failure.route === 'url' ? 30_000 : kubeProxyMs))
      return 'no-capacity';
    if (!pod) return 'unexplained';
    if (isWarming(failure, pod)) return 'ready-too-early';
    const shutdown = facts.shutdownOf(pod.id);
    // The kubelet may hear of a deletion a moment before the watch does, and a forced kill comes first.
    if (shutdown && at + ms >= shutdown.deletedAt - (shutdown.harmed ? 3000 : 250))
      return ofShutdown(failure, shutdown);
    const crashed = pod.crashes.some(({ reason, finishedAt }) => reason === 'OOMKilled' && at + ms >= finishedAt);
    if (crashed) return 'killed';
    return at > restsFrom ? 'resting' : 'unexplained';
  }

  const blames: Blames = {};
  for (const failure of failures) {
    const pod = podOf(failure);
    add(blames, blame(failure, pod), failure, pod);
  }
  return withoutBackground(blames, podOf);
}

function add(blames: Blames, blame: Blame, failure: Failed, pod: Pod | undefined): void {
  const blamed: Blamed = (blames[blame] ??= { failures: [], byPod: new Map() });
  blamed.failures.push(failure);
  if (!pod) return;
  if (!blamed.byPod.has(pod)) blamed.byPod.set(pod, []);
  blamed.byPod.get(pod)!.push(failure);
}

/** Until when a route was meant to send to a deleted pod. Past that, the harness or the cluster was late. */
function routedUntil({ route }: Failed, { pod, deletedAt }: Shutdown, { settings, workload }: Facts): number {
  if (route === 'url') return Infinity;
  const delistedAt = pod.delistedAt ?? deletedAt;
  const from = workload?.listsUnready ? delistedAt : Math.min(Math.max(delistedAt, deletedAt), deletedAt + delistingMs);
  return from + (route === 'new' ? Math.max(kubeProxyMs, settings.lagMs) : settings.lagMs) + 50;
}

/** The container whose end a pod's failures began with, while one that it served still had time to run. */
export function earlyLeaver({ endings, main }: Shutdown, first: Failed): Ending | undefined {
  const began = first.at + first.ms;
  const leftThen = ({ signalAt, exit }: Ending): boolean =>
    exit !== undefined && began >= signalAt - 250 && first.at <= exit.latest + 250;
  const outlives = (ending: Ending, leaver: Ending): boolean =>
    (ending.exit?.latest ?? Infinity) >= leaver.exit!.earliest;
  const ordinary = endings.filter(({ spec }) => !spec.sidecar);
  if (!isRefusal(first)) {
    const leaver = ordinary.find((ending) => ending !== main && leftThen(ending) && outlives(main, ending));
    // When both were signalled together, a cut is the main container's own doing.
    if (leaver && (first.error === 'status' || began < main.signalAt - 250)) return leaver;
  }
  // A proxy in front of the application, which left while the application's hook still ran.
  const application = ordinary[0]!;
  return application !== main && leftThen(main) && began < application.signalAt - 250 ? main : undefined;
}

/** Errors that undisturbed pods give about as often have nothing to do with starting or stopping. */
function withoutBackground(blames: Blames, podOf: (failure: Failed) => Pod | undefined): Blames {
  const undisturbed = [...(blames.unexplained?.failures ?? []), ...(blames.resting?.failures ?? [])];
  const steady = undisturbed.filter(({ error, pod }) => error === 'status' && pod).length;
  for (const blame of ['errors-while-draining', 'ready-too-early', 'sidecar-order'] as const) {
    const failures = blames[blame]?.failures ?? [];
    if (steady === 0 || steady * 3 < failures.length || failures.some(({ error }) => error !== 'status')) continue;
    for (const failure of failures) add(blames, 'unexplained', failure, podOf(failure));
    delete blames[blame];
  }
  return blames;
}
