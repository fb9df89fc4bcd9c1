import type { Span } from '../analysis/facts.ts';
import type { Analysis } from '../analysis/index.ts';
import { nameOf, neighbourOf, type Neighbour } from '../analysis/neighbours.ts';
import { brokenByOthersSince, killsHeldUp, mayBeOwn, mayBePassedOn, overlaps } from '../analysis/passed-on.ts';
import { tolerances } from '../analysis/tolerances.ts';
import { largest, smallest } from '../support/numbers.ts';
import { excuses } from './excuses/index.ts';
import { decide, hasViolation, type Decision } from './verdict.ts';

/** The analyses of workloads that ran together, each with what it must know of the others. */
export function amongNeighbours(analyses: Analysis[]): Analysis[] {
  if (analyses.length < 2) return analyses;
  const linked = analyses.map((viewer) => ({
    ...viewer,
    neighbours: analyses.filter((other) => other !== viewer).map((other) => neighbourOf(other, viewer)),
  }));
  const troubles = linked.map(troubleOf);
  return linked.map((viewer, index) => ({
    ...viewer,
    neighbours: troubles.toSpliced(index, 1).flatMap((trouble, place) => {
      const neighbour = viewer.neighbours[place];
      return neighbour ? { ...neighbour, ...trouble(neighbour, viewer) } : [];
    }),
  }));
}

function troubleOf(
  analysis: Analysis,
): (seen: Neighbour, viewer: Analysis) => Pick<Neighbour, 'failing' | 'lingering' | 'inDoubt'> {
  const decision = decide(analysis);
  const isAtFault = hasOwnFault(analysis, decision);
  const brokenAt = brokenByOthersSince(analysis);
  const isInDoubt = excuses.some(({ id, effect }) => effect === 'inconclusive' && decision.excused.has(id));
  const unanswered = decision.unexcused.flatMap(({ failure, shutdown }) =>
    shutdown && failure.error === 'unreachable' ? failure.at : [],
  );
  const lingering =
    isAtFault && unanswered.length > 0
      ? [{ from: smallest(unanswered), to: largest(unanswered) + tolerances.conntrackMs }]
      : [];
  return ({ disturbances, isCalled }, viewer) => {
    // Of two workloads that both stay broken, only the manifests tell which one passes the other's errors on.
    const isBelow = brokenAt !== undefined && isCalled && !analysis.workload?.calls?.includes(nameOf(viewer));
    const broken: Span[] = isBelow ? [{ from: brokenAt - 1000, to: Infinity }] : [];
    return {
      failing: [...(isAtFault ? disturbances : []), ...broken],
      lingering,
      inDoubt: isInDoubt ? disturbances : [],
    };
  };
}

/** It fails whatever the other workloads did. */
export function hasOwnFault(analysis: Analysis, { verdict, unexcused, violations }: Decision): boolean {
  const [couldBePassedOn, isOwn] = [mayBePassedOn(analysis), mayBeOwn(analysis)];
  const heldUp = killsHeldUp(analysis);
  const kills = violations.kills.filter(({ shutdown }) => !heldUp.has(shutdown));
  return (
    verdict === 'fail' &&
    (hasViolation({ ...violations, kills }) || unexcused.some((each) => !couldBePassedOn(each) || isOwn(each)))
  );
}

/** Its starting or stopping pods gave errors while others were disturbed too. Only a rollout of it alone can tell whose they are. */
export function isSuspect(analysis: Analysis): boolean {
  const [couldBePassedOn, isOwn] = [mayBePassedOn(analysis), mayBeOwn(analysis)];
  const doubtful = analysis.incidents.filter((each) => couldBePassedOn(each) && isOwn(each));
  const elsewhere = analysis.neighbours.flatMap(({ disturbances }) => disturbances);
  return (
    doubtful.length > 0 &&
    doubtful.every(({ failure }) => overlaps(elsewhere, failure)) &&
    brokenByOthersSince(analysis) === undefined
  );
}
