import { countOf } from '../../support/numbers.ts';
import { formatCount, plural } from '../../support/text.ts';
import type { Failed } from '../../analysis/facts.ts';
import { restartsOf } from '../../analysis/restarts.ts';
import { summarize } from '../../analysis/requests.ts';
import type { Explainer, Findings } from '../cause.ts';
import { details } from '../../../wire/outcomes.ts';
import type { Entry } from '../../timeline/entries.ts';
import { explainLoss, lossNear } from '../lost-dependency.ts';
import { restartsReadAs } from '../restarts.ts';
import { symptomsOf, unreadyPods } from '../symptoms.ts';
import { hasSome, mapSome } from '../../support/lists.ts';

const needsAnother = 'If it needs another service, add --with FILE.';

/** What to do about a request that fails with nothing disturbed. */
function fixFor(
  { error, status = 0, detail, ms }: NonNullable<Entry<'halt'>['failure']>,
  isUnderLoad: boolean,
): string {
  const longer = `--request-timeout ${Math.max(60, Math.ceil(ms / 1000) * 3)}s`;
  if (detail === details.eventStream)
    return `The reply is an event stream: add --protocol sse. If it does end by itself, pass ${longer} instead.`;
  if (error === 'timeout')
    return isUnderLoad
      ? `Lower --rate, or pass ${longer}.`
      : `If a reply rightly takes this long, pass ${longer}. ${needsAnother}`;
  if (error === 'body') return 'Give --expect-body a text that every good reply has.';
  if (status === 401 || status === 403) return 'Give the credentials with --header, or name an open path with --path.';
  if (status === 429) return 'Lower --rate to what the service allows.';
  if (status >= 400 && status < 500)
    return `Name a request that the service knows, with --path, --method, --header and --body. If ${status} is the right reply, pass --expect-status ${status}.`;
  return `Mend these errors first: they have nothing to do with a shutdown. ${needsAnother}`;
}

export const unhealthyBaseline: Explainer = (findings) => {
  const { timeline, decision, firstFaultAt } = findings;
  const atRest = decision.excused.get('unhealthy-at-rest') ?? [];
  const during = (wanted: string): Failed[] =>
    atRest.flatMap(({ phase, failure }) => (phase === wanted ? failure : []));
  const [before, after] = [during('baseline'), during('resting')];
  const halt = timeline.all('halt').find(({ why }) => why === 'unhealthy');
  if (hasSome(before)) {
    const served = countOf(timeline.all('served').filter(({ at }) => at < firstFaultAt));
    const evidence = `${formatCount(before.length)} of ${plural(served + before.length, 'request')} failed before any fault (${summarize(before)}).`;
    return { evidence, fix: fixFor(before[0], true) };
  }
  if (halt) {
    return {
      evidence: halt.reason + symptomsOf(unreadyPods(findings)[0]),
      fix: halt.failure ? fixFor(halt.failure, false) : fixForHalt(findings),
    };
  }
  // Failures too rare for the baseline to meet, which went on once every fault was over.
  if (!hasSome(atRest) || decision.verdict === 'fail') return undefined;
  const all = mapSome(atRest, ({ failure }) => failure);
  const evidence = `${plural(all.length, 'request')} failed with no start or stop to explain it, and ${formatCount(after.length)} came after all had settled (${summarize(all)}).`;
  const loss = lossNear(all[0], findings);
  return loss ? explainLoss(evidence, loss) : { evidence, fix: fixFor(all[0], true) };
};

/** For a run that ended before any request had failed. */
function fixForHalt(findings: Findings): string {
  if (restartsReadAs('probe', findings).length > 0) return 'This follows from the restarts.';
  if (unreadyPods(findings).some((pod) => restartsOf(pod).length > 0))
    return `Mend the error that ends the pods. ${needsAnother}`;
  return unreadyPods(findings).length > 0
    ? `Make the pods start and pass their readiness probe. ${needsAnother} If it is only slow, raise --ready-timeout.`
    : `Check the request's --path, --method and --protocol, and raise --request-timeout if its replies are slow. ${needsAnother}`;
}
