import { formatRange } from '../../support/duration.ts';
import type { Facts } from '../../analysis/facts.ts';
import type { Explainer, Explanation } from '../cause.ts';
import { cure } from '../cures/cure.ts';
import { longerGrace, longerSleep, policySleep } from '../cures/timing.ts';
import { podsOfAll } from '../wording.ts';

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
  const delays = failed.map(({ endings, deletedAt }) =>
    Math.max(0, endings.find((each) => each.hookFailure)!.hookFailure!.at - deletedAt),
  );
  const seconds = Math.max(policySleep(facts), Math.ceil(spec.hook?.seconds ?? 0));
  const others = ending === first.main ? longerSleep(first, facts, seconds) : longerGrace(first, facts);
  return {
    evidence:
      `In ${podsOfAll(failed.length, facts)}, the preStop hook (${spec.hook?.action}) failed ` +
      `${formatRange(delays)} after deletion, and SIGTERM followed at once.${error}`,
    ...cure(
      facts,
      'Mend the hook, or use the sleep action, which needs no program in the image.',
      { type: 'sleep', container: spec.name, seconds, hookIsBroken: true },
      others.filter((change) => !('container' in change && change.container === spec.name)),
    ),
  };
}
