import type { Facts, Failed } from '../analysis/facts.ts';
import type { Incident } from '../analysis/incidents.ts';
import type { Analysis } from '../analysis/index.ts';
import { isWrongAnswer } from '../analysis/turned-away.ts';
import type { Entry } from '../timeline/entries.ts';
import type { Explanation } from './cause.ts';

/** A restart is reported once the container is back, and a deleted pod may serve through its hook. */
const window = { beforeMs: 15_000, afterMs: 30_000 };

/** The loss of another workload's pod that a failure came close to. */
export const lossNear = ({ at }: Failed, { timeline }: Facts): Entry<'dependencyLost'> | undefined =>
  timeline
    .all('dependencyLost')
    .findLast(
      (loss) => at >= loss.at - (loss.how === 'restarted' ? window.beforeMs : 500) && at <= loss.at + window.afterMs,
    );

/** If pods that nothing disturbed gave errors around a loss, those of starting and stopping pods at that time are its too. */
export function followedLostDependency(analysis: Analysis): (incident: Incident) => boolean {
  const hit = analysis.incidents.filter(
    ({ phase, failure }) => phase === 'steady' && isWrongAnswer(failure) && lossNear(failure, analysis),
  );
  const [from = Infinity, to = -Infinity] = [hit[0]?.failure.at, hit.at(-1)?.failure.at];
  return ({ failure }) => isWrongAnswer(failure) && failure.at >= from - 500 && failure.at <= to + 500;
}

export const explainLoss = (seen: string, { name, how }: Entry<'dependencyLost'>): Explanation => ({
  evidence: `${seen} That began when ${name}, a pod of another workload, was ${how}.`,
  fix: `Have this service reconnect and retry when it loses that pod, or keep that workload up with a second replica and a PodDisruptionBudget.`,
});
