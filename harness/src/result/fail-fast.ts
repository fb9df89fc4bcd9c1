import { isGraceful } from '../analysis/shutdowns.ts';
import type { Findings } from '../diagnosis/cause.ts';
import { diagnose, type CauseId } from '../diagnosis/index.ts';
import { hasOwnFault, isSuspect } from '../verdict/application.ts';

/** More of the run may turn these into something else. */
const unsettled: CauseId[] = ['unexplained', 'stale-caller', 'ready-too-early', 'version-mismatch'];

/** The first cause of a run that is still going, once the rest of it could change neither that nor the verdict. */
export function provenCause(findings: Findings): CauseId | undefined {
  const { timeline, firstFaultAt, shutdowns, decision, workload, settings } = findings;
  // The deletion of a lone pod is still to come, and its cause would be the first.
  if (workload?.replicas === 1 || settings.expect || !hasOwnFault(findings, decision) || isSuspect(findings))
    return undefined;
  // How a pod starts and ends ranks above what its requests met. A failure on a pod at rest may be the service's habit.
  const hasEnded = shutdowns.some((shutdown) => isGraceful(shutdown) && shutdown.endings.every(({ exit }) => exit));
  const id = diagnose(findings)[0]?.id;
  const hasStartedPod = timeline.pods
    .all()
    .some(({ readyAt = 0, createdAt }) => createdAt >= firstFaultAt && readyAt > 0);
  if (!hasEnded || !hasStartedPod || decision.violations.restarts.length > 0 || !id || unsettled.includes(id))
    return undefined;
  return id === 'no-capacity' || decision.unexcused.every(({ shutdown }) => shutdown) ? id : undefined;
}
