import { countOf } from '../../support/numbers.ts';
import { formatCount, plural } from '../../support/text.ts';
import type { Failed } from '../../analysis/facts.ts';
import { summarize } from '../../analysis/requests.ts';
import type { Explainer } from '../cause.ts';
import { symptomsOf, unreadyPods } from '../symptoms.ts';

const fix =
  'Make the service healthy at rest. If the request is wrong, set --path, --method, --header, --expect-status or --expect-body; ' +
  'if it needs another service, add --with FILE; if it starts slowly, raise --ready-timeout; if its replies are slow, lower --rate or raise --request-timeout; ' +
  'if they are an event stream, add --protocol sse.';

export const unhealthyBaseline: Explainer = (findings) => {
  const { timeline, decision, firstFaultAt } = findings;
  const atRest = decision.excused.get('unhealthy-at-rest') ?? [];
  const during = (wanted: string): Failed[] =>
    atRest.flatMap(({ phase, failure }) => (phase === wanted ? failure : []));
  const [before, after] = [during('baseline'), during('resting')];
  const halt = timeline.all('halt').find(({ why }) => why === 'unhealthy');
  if (before.length > 0) {
    const served = countOf(timeline.all('served').filter(({ at }) => at < firstFaultAt));
    const evidence = `${formatCount(before.length)} of ${plural(served + before.length, 'request')} failed before any fault (${summarize(before)}).`;
    return { evidence, fix };
  }
  if (halt) return { evidence: halt.reason + symptomsOf(unreadyPods(findings)[0]), fix };
  // Failures too rare for the baseline to meet, which went on once every fault was over.
  if (atRest.length === 0 || decision.verdict === 'fail') return undefined;
  const all = atRest.map(({ failure }) => failure);
  const evidence = `${plural(all.length, 'request')} failed with no start or stop to explain it, and ${formatCount(after.length)} came after all had settled (${summarize(all)}).`;
  return { evidence, fix };
};
