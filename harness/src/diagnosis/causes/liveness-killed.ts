import { failedProbeOf } from '../../analysis/restarts.ts';
import type { Explainer } from '../cause.ts';
import { placeOf, restartsText } from '../wording.ts';
import { restartsReadAs } from '../restarts.ts';

export const livenessKilled: Explainer = (findings) =>
  restartsReadAs('probe', findings).map((restarts) => {
    const [first] = restarts;
    const place = placeOf(findings, first);
    const hadStarted = (first.pod.readyAt ?? Infinity) < first.finishedAt;
    return {
      evidence: `${restartsText(restarts)}. ${failedProbeOf(first, true)}`,
      fix: hadStarted
        ? `${place}: have the liveness probe fail only when a restart would help. It must not wait on a dependency, and its timeoutSeconds must allow for load.`
        : `${place}: add a startupProbe with the liveness probe's check, whose failureThreshold × periodSeconds outlasts the slowest start. If it has one, raise its failureThreshold.`,
    };
  });
