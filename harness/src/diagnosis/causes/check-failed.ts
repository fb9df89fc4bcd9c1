import type { Explainer } from '../cause.ts';

export const checkFailed: Explainer = ({ decision }) =>
  decision.violations.failedChecks.map(({ name, problem }) => ({
    evidence: `${name}: ${problem}`,
    fix: `See the check "${name}" in the scenario.`,
  }));
