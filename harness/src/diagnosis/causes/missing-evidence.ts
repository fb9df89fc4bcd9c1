import { plural } from '../../support/text.ts';
import type { Facts } from '../../analysis/facts.ts';
import type { Analysis } from '../../analysis/index.ts';
import { fullSeconds } from '../../analysis/node-cpu.ts';
import { summarize } from '../../analysis/requests.ts';
import { excuses } from '../../verdict/excuses/index.ts';
import { namesOf, type Shortfall } from '../../verdict/obligations/obligation.ts';
import type { Explainer, Explanation } from '../cause.ts';
import { drainSteps } from '../cures/code.ts';
import { cure } from '../cures/cure.ts';
import { longerSleep } from '../cures/timing.ts';

/** Why a run in which nothing failed is still no pass. */
export const missingEvidence: Explainer = (findings) => {
  const { decision, blames } = findings;
  const change = findings.timeline.all('halt').find(({ why }) => why === 'changed');
  if (change) return { evidence: change.reason, fix: 'Run again when nobody is deploying or scaling it.' };
  if (decision.verdict !== 'inconclusive' || decision.neverHealthy) return undefined;
  const doubts = excuses.flatMap(({ id, effect, because, advice }) => {
    const failures = effect === 'inconclusive' && id !== 'unhealthy-at-rest' && blames[id]?.failures;
    return failures
      ? { reason: `${plural(failures.length, 'request')} failed ${because} (${summarize(failures)}).`, advice }
      : [];
  });
  const missed = (id: string) => decision.shortfalls.some(({ obligation, advice }) => obligation === id && advice);
  const doubtsDrain = missed('drain') || blames['unproven-drain'] !== undefined;
  const starved = doubtsDrain ? starvedDrains(findings) : [];
  const explanation = explainShortfalls([...starved, ...decision.shortfalls, ...doubts], findings);
  const [shutdown] = findings.shutdowns;
  if (!explanation || !shutdown || findings.timeline.last('halt')) return explanation;
  const stackLines = drainSteps(shutdown.main.spec.name, findings).slice(1);
  return {
    evidence: explanation.evidence,
    ...cure(findings, explanation.fix, missed('routing') && longerSleep(shutdown, findings), doubtsDrain && stackLines),
  };
};

/** A pod that starves may close before it has read the requests that would have shown its drain. */
function starvedDrains(analysis: Analysis): Shortfall[] {
  const wasFull = fullSeconds(analysis);
  const starved = analysis.drains.all
    .filter(({ showed, shutdown }) => showed === 'nothing' && wasFull(shutdown.main.signalAt))
    .map(({ shutdown }) => shutdown);
  if (starved.length === 0) return [];
  return [{ reason: `The node had no CPU to spare as ${namesOf(starved)} stopped, which can hide a drain.` }];
}

export function explainShortfalls(shortfalls: Shortfall[], { timeline }: Facts): Explanation | undefined {
  const [halt] = timeline.all('halt');
  if (halt?.why === 'environment') return undefined;
  // Most of what an interrupted run fell short of follows from that.
  if (halt?.why === 'interrupted') return { evidence: halt.reason, fix: 'Run again, to the end.' };
  if (halt?.why === 'fail-fast') return { evidence: halt.reason, fix: 'Mend that, or run again without --fail-fast.' };
  if (shortfalls.length === 0) return undefined;
  const again = 'Run again. If it recurs, give the machine less to do, or lower --rate or --load.';
  return {
    evidence: shortfalls.map(({ reason }) => reason).join(' '),
    fix: [...new Set(shortfalls.map(({ advice = again }) => advice))].join(' '),
  };
}
