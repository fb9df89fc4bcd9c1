import type { Incident } from '../analysis/incidents.ts';
import type { Analysis } from '../analysis/index.ts';
import { brokenByOthersSince, mayBeOwn, mayBePassedOn, overlaps } from '../analysis/passed-on.ts';

/** Tells the errors that came of the stop of another workload's pods, though that workload stopped them soundly. */
export function followedNeighbourStop(analysis: Analysis): (incident: Incident) => boolean {
  const stops = analysis.neighbours.flatMap((neighbour) => neighbour.stops);
  if (stops.length === 0) return () => false;
  const [couldBe, isOwn] = [mayBePassedOn(analysis), mayBeOwn(analysis)];
  const isBroken = brokenByOthersSince(analysis) !== undefined;
  return (incident) => couldBe(incident) && (isBroken || (!isOwn(incident) && overlaps(stops, incident.failure)));
}
