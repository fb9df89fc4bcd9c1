import { countOf } from '../support/numbers.ts';
import { isCurrent, type Pod } from '../timeline/pods.ts';
import { within, type Failed, type Span } from './facts.ts';
import type { Incident } from './incidents.ts';
import type { Analysis } from './index.ts';
import { wasNotBegun } from './reuse.ts';
import { learnedAt, type Shutdown } from './shutdowns.ts';
import { tolerances } from './tolerances.ts';
import { isWrongAnswer, wasTurnedAway } from './turned-away.ts';

// A caller answers with an error when its dependency fails, and so does a pod with a fault of its own. These tell them apart.

export const overlaps = (spans: Span[], { at, ms }: Failed): boolean => within(spans, at) || within(spans, at + ms);

/** It met the closing of an idle connection, which is harmless. What failed was its retry, on another pod. */
const failedOnRetry = ({ failure }: Incident): boolean => failure.retry === 'failed' && wasNotBegun(failure);

/** It failed on a pod that was starting, or stopping and past the sleep that keeps the deletion from it. */
export function metDisturbedPod(incident: Incident): boolean {
  const { failure, phase, shutdown } = incident;
  if (failedOnRetry(incident)) return false;
  return shutdown ? failure.at + failure.ms >= learnedAt(shutdown) : phase === 'starting' || phase === 'restarting';
}

/** The pod never answered: the client gave up, or the pod was killed long after its signal with the request still waiting. */
const hasHung = ({ failure, shutdown }: Incident): boolean =>
  failure.error === 'timeout' ||
  (failure.error === 'cut' && shutdown?.main.killed === true && failure.at < shutdown.main.signalAt);

/** Tells the failures that a dependency could have caused: the pod took the request, and did not serve it. */
export function mayBePassedOn({ incidents }: Analysis): (incident: Incident) => boolean {
  const isCut = (incident: Incident): boolean =>
    incident.failure.error === 'cut' && incident.failure.retry !== 'succeeded' && !failedOnRetry(incident);
  // Some proxies hang up when their upstream fails, and then they do so on every pod.
  const hangsUp = incidents.some((each) => isCut(each) && each.failure.pod !== undefined && !metDisturbedPod(each));
  return (incident) => {
    const { failure, phase, shutdown } = incident;
    if (phase === 'baseline' || failure.readiness) return false;
    if (isWrongAnswer(failure) || failedOnRetry(incident)) return true;
    return (hasHung(incident) || (hangsUp && isCut(incident))) && !(shutdown && wasTurnedAway(failure, shutdown));
  };
}

/** Whether some rollout stopped pods, and none that it started or stopped is among these. */
function hasRolloutWithout(
  marks: { pod: Pod | undefined; shutdown?: Shutdown }[],
  { timeline, shutdowns }: Analysis,
): boolean {
  const faultAt = (time = -Infinity) => timeline.all('fault').findLast(({ at }) => at <= time);
  const marred = new Set(marks.map(({ pod, shutdown }) => faultAt(shutdown ? pod?.deletion?.seenAt : pod?.createdAt)));
  return shutdowns
    .map(({ pod }) => faultAt(pod.deletion?.seenAt))
    .some((fault) => fault?.type === 'rollout' && !marred.has(fault));
}

/** Tells, of those failures, the ones that the start or the stop of the workload's own pod may have caused just as well. */
export function mayBeOwn(analysis: Analysis): (incident: Incident) => boolean {
  const doubtful = analysis.incidents.filter(mayBePassedOn(analysis));
  const symptomOf = ({ phase, failure }: Incident): string => [phase, failure.error, failure.status].join();
  // A whole rollout without a symptom shows that starting and stopping do not cause it.
  const cleared = new Set(
    [...Map.groupBy(doubtful.filter(metDisturbedPod), symptomOf)].flatMap(([symptom, alike]) =>
      hasRolloutWithout(alike, analysis) ? symptom : [],
    ),
  );
  // That says nothing of the old version, whose pods are gone by then.
  const onlyWhenStopping = doubtful.every(({ shutdown }) => shutdown);
  return (incident) =>
    metDisturbedPod(incident) &&
    (!cleared.has(symptomOf(incident)) || (onlyWhenStopping && incident.pod?.state.version === 'old'));
}

/** Pods that were killed while they waited for requests which hung for another workload's sake, by the requests. */
export function killsHeldUp(analysis: Analysis): Map<Shutdown, Failed[]> {
  const { shutdowns, incidents, neighbours } = analysis;
  const killed = shutdowns.filter(({ main }) => main.killed && main.exit?.reason !== 'OOMKilled');
  if (
    neighbours.length === 0 ||
    !hasRolloutWithout(
      killed.map((shutdown) => ({ pod: shutdown.pod, shutdown })),
      analysis,
    )
  )
    return new Map();
  const hung = incidents.filter((each) => each.failure.pod !== undefined && hasHung(each));
  const byKill = killed.map(
    (shutdown) => [shutdown, hung.flatMap(({ pod, failure }) => (pod === shutdown.pod ? failure : []))] as const,
  );
  return new Map(byKill.filter(([, failures]) => failures.length > 0));
}

/** When a pod that had served began to fail, if a good share of its requests still did once everything had settled. */
function brokenSince(analysis: Analysis): number | undefined {
  const { timeline, incidents, restsFrom } = analysis;
  const couldBe = mayBePassedOn(analysis);
  const byPod = Map.groupBy(
    incidents.filter((each) => each.failure.pod !== undefined && couldBe(each)),
    ({ pod }) => pod,
  );
  const from = restsFrom + tolerances.callerCatchUpMs;
  for (const [pod, own] of byPod) {
    const firstAt = own[0]?.failure.at ?? 0;
    if (!pod || !isCurrent(pod) || (pod.firstServedAt ?? Infinity) > firstAt) continue;
    const failed = own.filter(({ failure }) => failure.at > from).length;
    const served = countOf(timeline.all('served').filter((slice) => slice.pod === pod.id && slice.at > from));
    if (failed >= tolerances.leastBrokenCount && failed / (failed + served) >= tolerances.brokenShare) return firstAt;
  }
  return undefined;
}

/** As `brokenSince`, when a release or the stop of another workload's pod came first. */
export function brokenByOthersSince(analysis: Analysis): number | undefined {
  const { neighbours, timeline } = analysis;
  const changes = [
    ...neighbours.flatMap(({ stops }) => stops.map(({ from }) => from)),
    ...timeline.all('released').map(({ at }) => at),
  ];
  const since = changes.length > 0 ? brokenSince(analysis) : undefined;
  return since !== undefined && changes.some((at) => at <= since + tolerances.signalLeadMs) ? since : undefined;
}
