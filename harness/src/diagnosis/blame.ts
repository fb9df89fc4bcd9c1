import type { Pod } from '../timeline/pods.ts';
import { withoutBackground, withoutBacklog } from './reclassify.ts';
import { within, type Facts, type Failed } from '../analysis/facts.ts';
import { stoppedTooEarly } from './sidecar-order.ts';
import type { Shutdown } from '../analysis/shutdowns.ts';
import { closedAt, observedAt } from '../analysis/observations.ts';
import { starvation } from '../verdict/starvation.ts';
import { isIngressError, isRefusal, podFinder } from '../analysis/infer-pod.ts';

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

export interface Ruling {
  failure: Failed;
  pod: Pod | undefined;
  blame: Blame;
}

export interface Blamed {
  failures: Failed[];
  byPod: Map<Pod, Failed[]>;
}

export type Blames = Partial<Record<Blame, Blamed>>;

/** kube-proxy follows a deletion within about a second on a healthy node. */
const kubeProxyMs = 2000;
/** How long the endpoints may take to follow a deletion before the delay counts as the cluster's own. */
const delistingMs = 250;
/** How long after a kill the failures of a restarted container are still put down to it. */
const restartMs = 30_000;
/** Failures of a new pod that are further apart than this are no longer its first. */
const warmingGapMs = 1500;

/** A connection that is never taken up failed when it was tried, however long the client then waits. */
const failedAt = ({ at, ms, error }: Failed): number => (error === 'unreachable' ? at : at + ms);

export function blameFailures(facts: Facts): Blames {
  const podOf = podFinder(facts);
  const warmingUntil = new Map<Pod, number>();
  const sidecars = new Map<Shutdown, boolean>();
  const settledAt = facts.timeline.last('settled')?.at ?? -1;
  const restsFrom = settledAt >= (facts.timeline.last('fault')?.at ?? Infinity) ? settledAt : Infinity;
  const isStarved = starvation(facts);
  const stalls = facts.timeline.all('stall').filter(({ ms }) => ms >= 1000);

  function isWarming(failure: Failed, pod: Pod): boolean {
    if (pod.createdAt < facts.firstFaultAt) return false;
    const hadOpened = pod.observations.port?.some(({ at, value }) => value === 'open' && at <= failure.at);
    if (isRefusal(failure) && !hadOpened && observedAt(pod, 'port', failure.at) !== undefined) return true;
    // At a low rate its first requests are far apart, so it is warming at least until its first success.
    const until =
      warmingUntil.get(pod) ?? Math.max((pod.readyAt ?? pod.createdAt) + warmingGapMs, pod.firstServedAt ?? Infinity);
    if (failure.at > until || failedAt(failure) >= (pod.deletion?.at ?? Infinity)) return false;
    warmingUntil.set(pod, Math.max(until, failure.at + warmingGapMs));
    return true;
  }

  function ofShutdown(failure: Failed, shutdown: Shutdown): Blame {
    const { at, ms, error, route, status } = failure;
    const { pod, endings, exitAt } = shutdown;
    const routedTo = routedUntil(failure, shutdown, facts);
    if (shutdown.killedOnPurpose) return at <= Math.max(routedTo, exitAt) + kubeProxyMs ? 'expected' : 'doubtful';
    // 502 and 504 are a proxy's, and no answer of the endpoint.
    if (failure.readiness && error === 'status' && status !== 502 && status !== 504) return 'readiness';
    // A new connection that a closing listener had not yet taken up is reset. The poller's were, from `stoppedAt` on.
    const tooLate = route !== 'kept' && at >= (shutdown.stoppedAt ?? Infinity) - 100 && error !== 'status';
    const turnedAway = isRefusal(failure) || isIngressError(failure) || tooLate;
    // Past the lag, only a late route opens a connection to it, whatever then becomes of that connection.
    if (at > routedTo && (turnedAway || (route !== 'kept' && error === 'cut'))) return 'doubtful';
    if (endings.some(({ killed, exit }) => killed && failedAt(failure) >= exit!.earliest - 100)) return 'killed';
    // Only a pod's first failure can show what its failures began with.
    if (!sidecars.has(shutdown)) sidecars.set(shutdown, stoppedTooEarly(shutdown, failure) !== undefined);
    if (sidecars.get(shutdown)) return 'sidecar-order';
    if (turnedAway) return 'routing-lag';
    // While all its hooks sleep, nothing in the pod knows of the deletion.
    if (endings.every(({ sleptMs }) => sleptMs > 0 && at + ms < pod.deletion!.earliest + sleptMs)) return 'unexplained';
    return error === 'status' ? 'errors-while-draining' : 'requests-cut';
  }

  function blame(failure: Failed, pod: Pod | undefined): Blame {
    const { at, ms, error } = failure;
    const waited = error === 'timeout' || error === 'unreachable';
    if (waited && stalls.some((stall) => stall.at < at + ms && stall.at + stall.ms > at)) return 'doubtful';
    if (at + ms < facts.firstFaultAt) return 'baseline';
    if (within(facts.outages, at + ms) || within(facts.outages, at)) return 'expected';
    const shutdown = facts.shutdownOf(pod?.id);
    const isDisturbed = shutdown && at + ms >= disturbedFrom(shutdown);
    if (isStarved(failure, pod) && !(isDisturbed && shutdown.killedOnPurpose)) return 'doubtful';
    if (error === 'no-endpoint') return 'no-capacity';
    const mayHaveFoundNoEndpoint = !failure.pod && (isRefusal(failure) || isIngressError(failure));
    if (mayHaveFoundNoEndpoint && within(facts.spansWithNoEndpoint, at, failure.route === 'url' ? 30_000 : kubeProxyMs))
      return 'no-capacity';
    if (!pod) return 'unexplained';
    if (isWarming(failure, pod)) return 'ready-too-early';
    if (isDisturbed) return ofShutdown(failure, shutdown);
    if (
      facts.crashes.some(
        (crash) => crash.pod === pod && at + ms >= crash.finishedAt && at <= crash.finishedAt + restartMs,
      )
    )
      return 'killed';
    return at > restsFrom ? 'resting' : 'unexplained';
  }

  const rulings = facts.failures.map((failure): Ruling => {
    const pod = podOf(failure);
    return { failure, pod, blame: blame(failure, pod) };
  });
  return collect(withoutBackground(withoutBacklog(rulings)));
}

function collect(rulings: Ruling[]): Blames {
  const blames: Blames = {};
  for (const { failure, pod, blame } of rulings) {
    const blamed: Blamed = (blames[blame] ??= { failures: [], byPod: new Map() });
    blamed.failures.push(failure);
    if (!pod) continue;
    if (!blamed.byPod.has(pod)) blamed.byPod.set(pod, []);
    blamed.byPod.get(pod)!.push(failure);
  }
  return blames;
}

/** The kubelet may hear of a deletion before the watch does, and a forced kill comes first. */
function disturbedFrom({ pod, deletedAt, killedOnPurpose }: Shutdown): number {
  if (killedOnPurpose) return deletedAt - 3000;
  return Math.min(deletedAt - 250, pod.deletion!.earliest);
}

/** Until when a route was meant to send to a deleted pod. Past that, the harness or the cluster was late. */
function routedUntil({ route }: Failed, shutdown: Shutdown, { settings, workload }: Facts): number {
  if (route === 'url') return Infinity;
  const { pod, main } = shutdown;
  // A pod that slept its hook out was deleted at least that long before it closed, however late the watch said so.
  const deletedAt = Math.min(
    shutdown.deletedAt,
    main.sleptMs > 0 ? (closedAt(pod) ?? Infinity) - main.sleptMs : Infinity,
  );
  const delistedAt = pod.delistedAt ?? deletedAt;
  const from = workload?.listsUnready ? delistedAt : Math.min(Math.max(delistedAt, deletedAt), deletedAt + delistingMs);
  return from + (route === 'new' ? Math.max(kubeProxyMs, settings.lagMs) : settings.lagMs) + 50;
}
