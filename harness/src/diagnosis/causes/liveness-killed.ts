import { failedProbeOf } from '../../analysis/restarts.ts';
import { startSeconds } from '../../policy/policy.ts';
import type { Explainer } from '../cause.ts';
import { cure } from '../cures/cure.ts';
import { restartsReadAs } from '../restarts.ts';
import { placeOf, restartsText } from '../wording.ts';

export const livenessKilled: Explainer = (findings) =>
  restartsReadAs('probe', findings).map((restarts) => {
    const [first] = restarts;
    const { pod, container, finishedAt } = first;
    const hadStarted =
      (pod.readyAt ?? Infinity) < finishedAt && pod.specs.some(({ hasReadinessProbe }) => hasReadinessProbe);
    return {
      evidence: `${restartsText(restarts)}. ${failedProbeOf(first, true)}`,
      ...cure(
        findings,
        hadStarted
          ? `${placeOf(findings, first)}: have the liveness probe fail only when a restart would help. It must not wait on a dependency, and its timeoutSeconds must allow for load.`
          : { type: 'startup-probe', container, seconds: startSeconds },
      ),
    };
  });
