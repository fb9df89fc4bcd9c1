import { isCleanExit } from '../analysis/facts.ts';
import { failedProbeOf, restartsOf, type Restart } from '../analysis/restarts.ts';
import { isKill } from '../analysis/shutdowns.ts';
import { groupsOf, type Some } from '../support/lists.ts';
import type { Findings } from './cause.ts';

type Reading = 'memory' | 'probe' | 'crash' | 'unexplained';

function read(restart: Restart, findings: Findings): Reading {
  if (restart.reason === 'OOMKilled') return 'memory';
  if (failedProbeOf(restart, isCleanExit(restart, findings))) return 'probe';
  return isKill(restart) ? 'unexplained' : 'crash';
}

/** The restarts that failed the run and read as `as`, for each container. */
export function restartsReadAs(as: Reading, findings: Findings): Some<Restart>[] {
  const { neverHealthy, violations } = findings.decision;
  // A probe can also keep the first pods from ever starting, which is before the test begins.
  const restarts =
    neverHealthy && as === 'probe' ? findings.timeline.pods.all().flatMap(restartsOf) : violations.restarts;
  const alike = restarts.filter((restart) => read(restart, findings) === as);
  return [...groupsOf(alike, ({ container }) => container).values()];
}
