import { restartsOf } from '../../analysis/restarts.ts';
import type { Explainer } from '../cause.ts';
import { restartsReadAs } from '../restarts.ts';
import { symptomsOf, unreadyPods } from '../symptoms.ts';
import { placeOf } from '../wording.ts';

export const rolloutStuck: Explainer = (findings) => {
  const [halt] = findings.decision.violations.stuck;
  if (!halt) return undefined;
  if (halt.reason.startsWith('The hook '))
    return {
      evidence: halt.reason,
      fix: 'Mend the hook. If it needs another service, add --with FILE. If it is only slow, raise --ready-timeout.',
    };
  const [pod] = unreadyPods(findings);
  const evidence = halt.reason + symptomsOf(pod);
  if (restartsReadAs('probe', findings).length > 0) return { evidence, fix: 'This follows from the restarts.' };
  const container =
    pod?.state.containers.find(({ running }) => !running)?.name ?? findings.workload?.serving ?? pod?.specs[0]?.name;
  const place = placeOf(findings, container ? { container } : 'spec');
  return {
    evidence,
    fix:
      pod && restartsOf(pod).length > 0
        ? `${place}: mend the error that ends the new pods.`
        : `${place}: make the new pods start and pass their readiness probe while the old ones still run. If they are only slow, raise --ready-timeout.`,
  };
};
