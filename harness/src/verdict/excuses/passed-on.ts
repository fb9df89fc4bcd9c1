import type { Span } from '../../analysis/facts.ts';
import type { Neighbour } from '../../analysis/neighbours.ts';
import { brokenByOthersSince, mayBeOwn, mayBePassedOn, overlaps } from '../../analysis/passed-on.ts';
import { tolerances } from '../../analysis/tolerances.ts';
import type { Excuse } from './excuse.ts';

const during =
  (spansOf: (neighbour: Neighbour) => Span[]): Excuse['covers'] =>
  (analysis) => {
    const spans = analysis.neighbours.flatMap(spansOf);
    if (spans.length === 0) return () => false;
    const [couldBe, isOwn] = [mayBePassedOn(analysis), mayBeOwn(analysis)];
    return (incident) => couldBe(incident) && !isOwn(incident) && overlaps(spans, incident.failure);
  };

/** The workload that is at fault fails the run. Its callers are not to blame for what they pass on. */
export const passedOn: Excuse<'passed-on'> = {
  id: 'passed-on',
  effect: 'none',
  because: 'while another workload of the run was failing',
  covers(analysis) {
    const whileFailing = during(({ failing }) => failing)(analysis);
    const afterwards = during(({ lingering }) => lingering)(analysis);
    const hasRecovered = analysis.neighbours.length > 0 && brokenByOthersSince(analysis) === undefined;
    return (incident) =>
      whileFailing(incident) || (hasRecovered && incident.failure.ms >= tolerances.hungMs && afterwards(incident));
  },
};

export const passedOnInDoubt: Excuse<'passed-on-in-doubt'> = {
  id: 'passed-on-in-doubt',
  effect: 'inconclusive',
  because: 'while those of another workload did, whose own run is inconclusive',
  advice: 'Follow the fix for that workload first.',
  covers: during(({ inDoubt }) => inDoubt),
};
