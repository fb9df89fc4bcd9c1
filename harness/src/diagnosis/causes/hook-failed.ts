import { formatSeconds } from '../../support/duration.ts';
import type { Facts } from '../../analysis/facts.ts';
import type { Explainer, Explanation } from '../cause.ts';
import { podsOfAll, sleepFix, sleepSecondsFor } from '../wording.ts';

/** A failed hook is no failure by itself. It explains one that came of SIGTERM coming early. */
export const hookFailed: Explainer = (findings) => {
  const { unexcused, violations } = findings.decision;
  const didHarm = unexcused.length + violations.kills.length + violations.closedWithinLag.length > 0;
  return didHarm ? failedHook(findings) : undefined;
};

export function failedHook(facts: Facts): Explanation | undefined {
  const failed = facts.shutdowns.filter(
    ({ endings, killedOnPurpose }) => !killedOnPurpose && endings.some(({ hookFailure }) => hookFailure),
  );
  const [first] = failed;
  if (!first) return undefined;
  const ending = first.endings.find((each) => each.hookFailure)!;
  const { spec, hookFailure } = ending;
  const error = hookFailure!.error
    ? ` The kubelet says: ${hookFailure!.error.replace(/.*unable to start container process: /s, '').slice(0, 300)}`
    : '';
  return {
    evidence:
      `In ${podsOfAll(failed.length, facts)}, the preStop hook (${spec.hook?.action}) failed ` +
      `${formatSeconds(Math.max(0, hookFailure!.at - first.deletedAt))} after deletion, and SIGTERM followed at once.${error}`,
    fix: `Mend the hook, or use the sleep action, which needs no program in the image. ${sleepFix(facts, first, ending, sleepSecondsFor(facts))}`,
  };
}
