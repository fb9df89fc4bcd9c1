import { analyse, type Analysis } from '../analysis/index.ts';
import { summarize } from '../analysis/requests.ts';
import { plural } from '../support/text.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { amongNeighbours } from '../verdict/application.ts';
import { decide } from '../verdict/verdict.ts';
import { blameFailures } from './blame.ts';
import type { Explanation, Findings } from './cause.ts';
import { explainers } from './causes/index.ts';
import { failedOnlyInOldPods, oldPodsOnly } from './old-version.ts';

export type CauseId = keyof typeof explainers;

export interface Cause {
  id: CauseId;
  evidence: string;
  fix: string;
}

export const causeIds = Object.keys(explainers) as [CauseId, ...CauseId[]];

export const rootFirst = (causes: Cause[]): Cause[] =>
  causes.toSorted((one, other) => causeIds.indexOf(one.id) - causeIds.indexOf(other.id));

function findingsIn(analysis: Analysis): Findings {
  const decision = decide(analysis);
  return { ...analysis, decision, blames: blameFailures(analysis, decision) };
}

export const findingsOf = (timeline: Timeline): Findings => findingsIn(analyse(timeline));

/** In the order of the timelines. Those of one application are judged in the light of each other. */
export function findingsOfAll(timelines: Timeline[]): Findings[] {
  const applications = Map.groupBy(
    timelines.map(analyse),
    ({ timeline }) => timeline.last('run')?.application ?? timeline,
  );
  return [...applications.values()]
    .flatMap(amongNeighbours)
    .toSorted((one, other) => timelines.indexOf(one.timeline) - timelines.indexOf(other.timeline))
    .map(findingsIn);
}

/** What can be said of a service that failed before any fault. */
const ofUnhealthyService: CauseId[] = ['liveness-killed', 'unhealthy-baseline', 'oom-killed', 'crashed', 'environment'];

const ofChangedWorkload: CauseId[] = ['environment', 'missing-evidence'];

const unknown: Cause = {
  id: 'unexplained',
  evidence: 'The run did not pass, and no known cause fits what it recorded.',
  fix: 'Find what failed on the time axis of the report.',
};

/** Labels a verdict with its causes, the root first. It cannot change the verdict, and only a pass has none. */
export function diagnose(findings: Findings): (Cause & Explanation)[] {
  const { verdict, neverHealthy, changedByOthers } = findings.decision;
  if (verdict === 'pass') return [];
  const possible = changedByOthers ? ofChangedWorkload : neverHealthy ? ofUnhealthyService : causeIds;
  const causes = possible.flatMap((id) =>
    [explainers[id](findings) ?? []].flat().map((explanation) => ({ id, ...explanation })),
  );
  if (causes.length === 0) return [unknown];
  const isPast = causes[0]?.id !== 'release-gap' && failedOnlyInOldPods(findings);
  const ofOldPods = ({ id, evidence }: Cause, index: number): Cause => ({
    id,
    evidence: index === 0 ? `${evidence} ${oldPodsOnly.evidence}` : evidence,
    fix: oldPodsOnly.fix,
  });
  return withEveryCount((isPast ? causes.map(ofOldPods) : causes).map(withoutRepeatedFix), findings);
}

function withoutRepeatedFix<T extends Cause>(cause: T, index: number, causes: T[]): T {
  const earlier = causes.slice(0, index).find(({ fix }) => fix === cause.fix);
  return earlier ? { ...cause, fix: `The same as for ${earlier.id}.` } : cause;
}

const ofEndedContainer: CauseId[] = [
  'liveness-killed',
  'oom-killed',
  'crashed',
  'grace-exceeded',
  'signal-ignored',
  'unexplained',
];

/** Adds the failed requests that have no cause of their own, so that the counts add up to the headline's. */
function withEveryCount<T extends Cause>(causes: T[], { blames }: Findings): T[] {
  const [ending, last] = [causes.find(({ id }) => ofEndedContainer.includes(id)) ?? causes[0], causes.at(-1)];
  const [ended, atRest] = [blames['container-ended'], blames['unhealthy-at-rest']];
  if (ended && ending)
    ending.evidence += ` That failed ${plural(ended.failures.length, 'request')} (${summarize(ended.failures)}).`;
  if (atRest && last && !causes.some(({ id }) => id === 'unhealthy-baseline'))
    last.evidence += ` Others failed as they also do at rest (${summarize(atRest.failures)}).`;
  return causes;
}
