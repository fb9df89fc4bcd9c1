import type { Incident } from '../analysis/incidents.ts';
import type { Analysis } from '../analysis/index.ts';
import { isIngressError, isRefusal } from '../analysis/infer-pod.ts';
import { observedAt } from '../analysis/observations.ts';
import { mayBePassedOn, overlaps } from '../analysis/passed-on.ts';
import { learnedAt } from '../analysis/shutdowns.ts';
import { tolerances } from '../analysis/tolerances.ts';
import type { Entry } from '../timeline/entries.ts';

export interface ReleaseGap {
  change: Entry<'released'>;
  covers(this: void, incident: Incident): boolean;
}

/** The change beside the pods that failed requests, if a release made one. */
export const releaseGapOf = (analysis: Analysis): ReleaseGap | undefined =>
  analysis.timeline.last('released') && (ofOwnService(analysis) ?? ofOtherObject(analysis));

/** A change is recorded once the server has answered, and may have had its effect by then. */
const cameAfter = ({ failure }: Incident, change: Entry<'released'>): boolean =>
  failure.at + failure.ms >= change.at - tolerances.watchMs;

/** The Service sent requests where nothing listened, while a pod that could have served them did. */
function ofOwnService({ timeline, workload, incidents, spansWithNoEndpoint }: Analysis): ReleaseGap | undefined {
  const change = timeline
    .all('released')
    .find(
      ({ object, how, fields = [] }) =>
        object === `Service ${workload?.service}` &&
        (how === 'removed' || fields.some((field) => /^spec\.(ports|selector)/.test(field))),
    );
  if (!change) return undefined;
  // If the last pods left the Service because they were deleted, a change that came soon after did not empty it.
  const hadPodAt = (at: number): boolean =>
    timeline.pods
      .all()
      .some(({ readyAt = Infinity, deletion }) => readyAt < at && (deletion?.at ?? Infinity) > at + tolerances.watchMs);
  const emptiedService = spansWithNoEndpoint.some(
    ({ from }) => Math.abs(from - change.at) < tolerances.kubeProxyMs && hadPodAt(from),
  );
  const isMisrouted = (incident: Incident): boolean => {
    const { failure, pod } = incident;
    if (!cameAfter(incident, change)) return false;
    if (failure.error === 'no-endpoint') return emptiedService;
    const ownPortWasOpen = pod && observedAt(pod, 'port', failure.at + tolerances.portPollMs) === 'open';
    return (isRefusal(failure) || isIngressError(failure)) && (failure.pod === undefined || ownPortWasOpen === true);
  };
  // A pod with no hook also refuses through the Service, but not before it is deleted.
  const isCertain = (incident: Incident): boolean =>
    isMisrouted(incident) &&
    (incident.failure.pod !== undefined || !incident.shutdown || incident.failure.at < learnedAt(incident.shutdown));
  return incidents.some(isCertain) ? { change, covers: isMisrouted } : undefined;
}

/** Pods from before the change, which had served until then and knew of no deletion, began to give errors. */
function ofOtherObject(analysis: Analysis): ReleaseGap | undefined {
  const { timeline, incidents, neighbours, workload } = analysis;
  const couldBe = mayBePassedOn(analysis);
  const changes = timeline.all('released').filter(({ object }) => object !== `${workload?.type} ${workload?.name}`);
  const first = incidents.find(
    (each) =>
      couldBe(each) &&
      each.failure.pod !== undefined &&
      (each.pod?.createdAt ?? Infinity) < (changes[0]?.at ?? 0) &&
      (!each.shutdown || each.failure.at + each.failure.ms < learnedAt(each.shutdown)),
  );
  if (!first || neighbours.some(({ stops }) => overlaps(stops, first.failure))) return undefined;
  const earlier = changes.filter((change) => cameAfter(first, change));
  // A release makes its changes within moments of each other, and these two break old pods most often.
  const change = earlier.findLast(({ how }) => how === 'removed' || how === 'hook') ?? earlier.at(-1);
  return change && { change, covers: (incident) => couldBe(incident) && cameAfter(incident, change) };
}
