import type { Facts } from '../analysis/facts.ts';
import { observedAt, unreadyAt } from '../analysis/observations.ts';
import type { Shutdown } from '../analysis/shutdowns.ts';
import { toSeconds } from '../support/duration.ts';
import type { PodResult } from './result.ts';

export function podResult(shutdown: Shutdown, { isLoaded }: Facts): PodResult {
  const { pod, stoppedBy, endings, main, duration, deadline, exitAt } = shutdown;
  const killed = endings.find((ending) => ending.killed);
  const inFlight = observedAt(pod, 'inFlight', main.signalAt) ?? pod.observations.inFlight?.[0]?.value;
  return {
    name: pod.state.name,
    version: pod.state.version,
    stoppedBy,
    killed: killed !== undefined,
    exitCode: (killed ?? main).exit?.code ?? null,
    shutdownSeconds: duration.ms === undefined ? null : toSeconds(duration.ms),
    source: duration.source,
    headroomSeconds: endings.every(({ exit }) => exit) ? Math.max(0, Math.round((deadline - exitAt) / 100) / 10) : null,
    readinessTurned: unreadyAt(pod) !== undefined,
    inFlight: isLoaded && inFlight !== undefined ? Number(inFlight) : null,
  };
}
