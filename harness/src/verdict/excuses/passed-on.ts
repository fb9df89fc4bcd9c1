import type { Incident } from '../../analysis/incidents.ts';
import type { Analysis } from '../../analysis/index.ts';
import { brokenByOthersSince, mayBeOwn, mayBePassedOn, overlaps } from '../../analysis/passed-on.ts';
import { tolerances } from '../../analysis/tolerances.ts';
import type { Excuse } from './excuse.ts';

/** Covers the failures that may have come from another workload, where `applies` says that they did. */
function fromNeighbour(analysis: Analysis, applies: (failure: Incident['failure']) => boolean) {
  if (analysis.neighbours.length === 0 || analysis.incidents.length === 0) return () => false;
  const [couldBe, isOwn] = [mayBePassedOn(analysis), mayBeOwn(analysis)];
  return (incident: Incident) => applies(incident.failure) && couldBe(incident) && !isOwn(incident);
}

/** The workload that is at fault fails the run. Its callers are not to blame for what they pass on. */
export const passedOn: Excuse<'passed-on'> = {
  id: 'passed-on',
  effect: 'none',
  because: 'while another workload of the run was failing',
  covers(analysis) {
    const failing = analysis.neighbours.flatMap((each) => each.failing);
    const lingering = analysis.neighbours.flatMap((each) => each.lingering);
    const hasRecovered = lingering.length > 0 && brokenByOthersSince(analysis) === undefined;
    return fromNeighbour(
      analysis,
      (failure) =>
        overlaps(failing, failure) || (hasRecovered && failure.ms >= tolerances.hungMs && overlaps(lingering, failure)),
    );
  },
};

export const passedOnInDoubt: Excuse<'passed-on-in-doubt'> = {
  id: 'passed-on-in-doubt',
  effect: 'inconclusive',
  because: 'while those of another workload did, whose own run is inconclusive',
  advice: 'Follow the fix for that workload first.',
  covers(analysis) {
    const inDoubt = analysis.neighbours.flatMap((each) => each.inDoubt);
    return fromNeighbour(analysis, (failure) => overlaps(inDoubt, failure));
  },
};
