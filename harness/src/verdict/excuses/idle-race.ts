import type { Incident } from '../../analysis/incidents.ts';
import type { Analysis } from '../../analysis/index.ts';
import { awakeMs, wasNotBegun } from '../../analysis/reuse.ts';
import { stoppedAtOn } from '../../analysis/shutdowns.ts';
import { tolerances } from '../../analysis/tolerances.ts';
import type { Excuse } from './excuse.ts';

/** The race in HTTP itself: the server closed a kept connection just as it was reused, and a retry succeeded. */
export function looksLikeRace({ failure, shutdown }: Incident, { workload }: Analysis): boolean {
  const { at, port, reuse, retry } = failure;
  // A lone container has no other pod to try.
  if (!reuse || !(retry === 'succeeded' || (retry === 'not-sent' && workload?.standalone))) return false;
  if (reuse.unread) return reuse.overtakenMs <= tolerances.overtakenMs;
  // Go reads a request and drops it, if it comes in the instant in which the shutdown begins. A server that shuts only
  // its own side of a connection reads one too.
  const stoppedAt = (shutdown && stoppedAtOn(shutdown, port)) ?? Infinity;
  const wasBrief = Math.min(awakeMs(failure), reuse.usualMs) <= tolerances.readRaceMs || wasNotBegun(failure);
  return at >= stoppedAt - tolerances.beforeCloseMs && wasBrief && awakeMs(failure) <= tolerances.longestRaceMs;
}

/** An exit with no drain looks the same, so a stopping pod must have shown a drain. */
export const idleRace: Excuse<'idle-race'> = {
  id: 'idle-race',
  effect: 'none',
  because: 'as an idle connection closed, and succeeded on a new one',
  covers: (analysis) => (incident) => {
    const { failure, shutdown } = incident;
    if (!looksLikeRace(incident, analysis)) return false;
    return !shutdown || !analysis.isAimed || analysis.drains.of(shutdown, failure.port)?.showed === 'finished';
  },
};
