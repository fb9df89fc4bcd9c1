import { formatRange, formatSeconds } from '../../support/duration.ts';
import { largest } from '../../support/numbers.ts';
import { plural } from '../../support/text.ts';
import type { Pod } from '../../timeline/pods.ts';
import type { Facts } from '../../analysis/facts.ts';
import { summarize } from '../../analysis/requests.ts';
import type { Explainer, Explanation, Findings } from '../cause.ts';
import { whenBlamed } from '../traffic.ts';
import { cure, type Step } from '../cures/cure.ts';
import { surgeStrategy } from '../../policy/policy.ts';
import { workloadKinds } from '../../workloads/index.ts';
import { explainLoss, lossNear } from '../lost-dependency.ts';
import { times } from '../wording.ts';

/** Pods that had been ready, and were not when the Service emptied, though nobody had deleted them. */
const lapsed = ({ timeline, spansWithNoEndpoint }: Facts): Pod[] =>
  timeline.pods
    .all()
    .filter(({ readyAt = Infinity, deletion }) =>
      spansWithNoEndpoint.some(({ from }) => readyAt < from - 1000 && from + 1500 < (deletion?.earliest ?? Infinity)),
    );

/** New pods that lose their readiness soon after they had it are still starting, and the old ones must wait for that. */
function settlingSteps(pods: Pod[], facts: Facts): Step[] | undefined {
  if (pods.some(({ createdAt }) => createdAt < facts.firstFaultAt)) return undefined;
  const lastedMs = largest(
    pods.map(
      ({ readiness, readyAt = 0 }) =>
        (readiness.find(({ at, ready }) => at > readyAt && !ready)?.at ?? Infinity) - readyAt,
    ),
  );
  if (lastedMs === Infinity) return undefined;
  return [
    'Make the readiness probe fail until the pod has finished starting, or keep the old pods until the new have settled.',
    { type: 'fields', fields: { minReadySeconds: Math.ceil(lastedMs / 1000) + 3 } },
  ];
}

export const noCapacity: Explainer = (findings) => withFailures(findings) ?? withNoFailure(findings);

function withNoFailure(findings: Findings): Explanation | undefined {
  const { unsettledPods } = findings.decision.violations;
  if (unsettledPods.length === 0) return undefined;
  const after = formatRange(unsettledPods.map(({ afterMs }) => afterMs));
  return {
    evidence: `${plural(unsettledPods.length, 'new pod')} counted as available, and failed their readiness probe again ${after} later. A rollout stops an old pod for each, so only luck left one to serve.`,
    ...cure(
      findings,
      settlingSteps(
        unsettledPods.map(({ pod }) => pod),
        findings,
      ),
    ),
  };
}

const withFailures = whenBlamed('no-capacity', ({ failures }, facts) => {
  const { type, strategy, replicas = 2, exclusiveClaim } = facts.workload ?? {};
  const longest = largest([0, ...facts.spansWithNoEndpoint.map(({ from, to }) => to - from)]);
  const empty = `no pod was ready for ${formatSeconds(longest)}${facts.spansWithNoEndpoint.length > 1 ? ` at the longest, ${times(facts.spansWithNoEndpoint.length)}` : ''} (${summarize(failures)})`;
  const unready = lapsed(facts);
  if (unready.length > 0) {
    const evidence = `${plural(unready.length, 'pod')} that nobody had deleted stopped being ready, and ${empty}.`;
    const loss = lossNear(failures[0], facts);
    if (loss) return explainLoss(evidence, loss);
    return {
      evidence,
      ...cure(
        facts,
        settlingSteps(unready, facts) ??
          'Find out from the report why their readiness probe failed. If the load of a lost pod is too much for the rest, add a replica or lower --rate.',
      ),
    };
  }
  if (type === 'Service')
    return {
      evidence: `During the deploy, ${empty}.`,
      fix: 'Start the new pods first. Stop the old ones only once the new are ready and the Service selects them.',
    };
  const { surgeField } = workloadKinds[type as keyof typeof workloadKinds];
  const surges = surgeField && (replicas >= 2 || strategy === 'Recreate');
  const mended = cure(
    facts,
    (replicas < 2 || !surges) && { type: 'replicas', count: replicas + 1 },
    surges && { type: 'fields', fields: { [surgeField]: surgeStrategy(replicas, facts.workload?.maxSurge) } },
  );
  const shape = type === 'DaemonSet' ? 'a DaemonSet' : `${plural(replicas, 'replica')} and the ${strategy} strategy`;
  const evidence = `With ${shape}, ${empty}.`;
  if (!exclusiveClaim) return { evidence, ...mended };
  return {
    evidence,
    fix: `Two pods must run at once, so first do without the claim ${exclusiveClaim}, or make it ReadWriteMany.\n${mended.fix}`,
  };
});
