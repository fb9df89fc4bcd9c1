import { formatRange } from '../../support/duration.ts';
import type { Facts } from '../../analysis/facts.ts';
import type { Explainer, Explanation } from '../cause.ts';
import { cure } from '../cures/cure.ts';
import { longerGrace, longerSleep, policySleep } from '../cures/timing.ts';
import { podsOfAll } from '../wording.ts';
import { hasSome } from '../../support/lists.ts';

/** A failed hook is no failure by itself. It explains one that came of SIGTERM coming early. */
export const hookFailed: Explainer = (findings) => {
  const { unexcused, violations } = findings.decision;
  const didHarm = unexcused.length + violations.kills.length + violations.closedWithinLag.length > 0;
  return didHarm ? failedHook(findings) : undefined;
};

export function failedHook(facts: Facts): Explanation | undefined {
  const failed = facts.shutdowns.flatMap((shutdown) => {
    const ending = shutdown.endings.find(({ hookFailure }) => hookFailure);
    return ending?.hookFailure && !shutdown.killedOnPurpose ? { shutdown, ending, failure: ending.hookFailure } : [];
  });
  if (!hasSome(failed)) return undefined;
  const [{ shutdown: first, ending, failure }] = failed;
  const { spec } = ending;
  const error = failure.error
    ? ` The kubelet says: ${failure.error.replace(/.*unable to start container process: /s, '').slice(0, 300)}`
    : '';
  const delays = failed.map((each) => Math.max(0, each.failure.at - each.shutdown.deletedAt));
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
