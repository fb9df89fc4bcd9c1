import { formatSeconds } from '../../support/duration.ts';
import { plural } from '../../support/text.ts';
import type { Facts } from '../../analysis/facts.ts';
import { summarize } from '../../analysis/requests.ts';
import type { Blamed } from '../blame.ts';
import type { Explainer, Explanation } from '../cause.ts';
import { killsReadAs } from '../kills.ts';
import { explainLoss, lossNear } from '../lost-dependency.ts';
import { lastWords, restartsText } from '../wording.ts';
import { restartsReadAs } from '../restarts.ts';

const killFix =
  'Read its last log lines in the report. Exit code 137 before the deadline comes from the kernel or from a wrapper whose child was killed.';

export const unexplained: Explainer = (findings) => [
  ...killsReadAs('unexplained', findings).map(({ atDeadline, shutdown, ending }) => ({
    evidence: `${atDeadline}, and nothing that was recorded shows why.${lastWords(shutdown.pod, ending.spec.name)}`,
    fix: killFix,
  })),
  ...(findings.blames.unexplained ? [ofRequests(findings.blames.unexplained, findings)] : []),
  ...restartsReadAs('unexplained', findings).map((restarts) => ({
    evidence: `${restartsText(restarts)}.${lastWords(restarts[0].pod, restarts[0].container)}`,
    fix: killFix,
  })),
];

function ofRequests({ failures, byPod }: Blamed, facts: Facts): Explanation {
  const [pod] = byPod.keys();
  const from = formatSeconds(Math.max(0, failures[0].at - facts.firstFaultAt));
  const loss = lossNear(failures[0], facts);
  if (loss) return explainLoss(`${plural(failures.length, 'request')} failed (${summarize(failures)}).`, loss);
  const crash = pod?.crashes.at(-1);
  const where = pod
    ? `on ${plural(byPod.size, 'pod')}, with no start or stop to explain it`
    : 'and no pod was seen to cause them';
  return {
    evidence:
      `${plural(failures.length, 'request')} failed from ${from} after the first fault, ${where} (${summarize(failures)}).` +
      (pod && crash
        ? ` Container "${crash.container}" of ${pod.state.name} exited with ${crash.code}.${lastWords(pod, crash.container)}`
        : ''),
    fix: 'Find them on the time axis of the report. The service may fail now and then at rest, or lack the capacity to lose a pod at this --rate.',
  };
}
