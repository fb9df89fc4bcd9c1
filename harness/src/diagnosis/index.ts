import { analyse } from '../analysis/index.ts';
import type { Timeline } from '../timeline/timeline.ts';
import { decide } from '../verdict/verdict.ts';
import { blameFailures } from './blame.ts';
import type { Explanation, Findings } from './cause.ts';
import { explainers } from './causes/index.ts';

export type CauseId = keyof typeof explainers;

export interface Cause extends Explanation {
  id: CauseId;
}

export const causeIds = Object.keys(explainers) as [CauseId, ...CauseId[]];

export const rootFirst = (causes: Cause[]): Cause[] =>
  causes.toSorted((one, other) => causeIds.indexOf(one.id) - causeIds.indexOf(other.id));

export function findingsOf(timeline: Timeline): Findings {
  const analysis = analyse(timeline);
  const decision = decide(analysis);
  return { ...analysis, decision, blames: blameFailures(analysis, decision) };
}

/** What can be said of a service that failed before any fault. */
const ofUnhealthyService: CauseId[] = ['unhealthy-baseline', 'liveness-killed', 'oom-killed', 'crashed', 'environment'];

const unknown: Cause = {
  id: 'unexplained',
  evidence: 'The run did not pass, and no known cause fits what it recorded.',
  fix: 'Find what failed on the time axis of the report.',
};

/** Labels a verdict with its causes, the root first. It cannot change the verdict, and only a pass has none. */
export function diagnose(findings: Findings): Cause[] {
  const { verdict, neverHealthy } = findings.decision;
  if (verdict === 'pass') return [];
  const causes = (neverHealthy ? ofUnhealthyService : causeIds).flatMap((id) =>
    [explainers[id](findings) ?? []].flat().map((explanation) => ({ id, ...explanation })),
  );
  return causes.length > 0 ? causes : [unknown];
}
