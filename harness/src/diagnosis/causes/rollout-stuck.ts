import type { Explainer } from '../cause.ts';
import { symptomsOf, unreadyPods } from '../symptoms.ts';
import { placeOf } from '../wording.ts';

export const rolloutStuck: Explainer = (facts) => {
  const [halt] = facts.decision.violations.stuck;
  if (!halt) return undefined;
  const [pod] = unreadyPods(facts);
  const container =
    pod?.state.containers.find(({ running }) => !running)?.name ?? facts.workload?.serving ?? pod?.specs[0]?.name;
  return {
    evidence: halt.reason + symptomsOf(pod),
    fix: `${placeOf(facts, container ? { container } : 'spec')}: make the new pods start and pass their readiness probe while the old ones still run. If they are only slow, raise --ready-timeout.`,
  };
};
