import { formatSeconds } from '../../support/duration.ts';
import { largest } from '../../support/numbers.ts';
import { plural } from '../../support/text.ts';
import type { Pod } from '../../timeline/pods.ts';
import type { Facts } from '../../analysis/facts.ts';
import { summarize } from '../../analysis/requests.ts';
import { whenBlamed } from '../traffic.ts';
import { placeOf, times } from '../wording.ts';

/** Pods that had been ready, and were not when the Service emptied, though nobody had deleted them. */
const lapsed = ({ timeline, spansWithNoEndpoint }: Facts): Pod[] =>
  timeline.pods
    .all()
    .filter(({ readyAt = Infinity, deletion }) =>
      spansWithNoEndpoint.some(({ from }) => readyAt < from - 1000 && from + 1500 < (deletion?.earliest ?? Infinity)),
    );

/** New pods that lose their readiness soon after they had it are still starting, and the old ones must wait for that. */
function settlingFix(pods: Pod[], facts: Facts): string | undefined {
  if (pods.some(({ createdAt }) => createdAt < facts.firstFaultAt)) return undefined;
  const lastedMs = largest(
    pods.map(
      ({ readiness, readyAt = 0 }) =>
        (readiness.find(({ at, ready }) => at > readyAt && !ready)?.at ?? Infinity) - readyAt,
    ),
  );
  if (lastedMs === Infinity) return undefined;
  return (
    'Make the readiness probe fail until the pod has finished starting, or keep the old pods until the new have settled. ' +
    `${placeOf(facts, 'spec')}:\n  minReadySeconds: ${Math.ceil(lastedMs / 1000) + 3}`
  );
}

export const noCapacity = whenBlamed('no-capacity', ({ failures }, facts) => {
  const { type, strategy, replicas = 2 } = facts.workload!;
  const longest = largest([0, ...facts.spansWithNoEndpoint.map(({ from, to }) => to - from)]);
  const empty = `no pod was ready for ${formatSeconds(longest)}${facts.spansWithNoEndpoint.length > 1 ? ` at the longest, ${times(facts.spansWithNoEndpoint.length)}` : ''} (${summarize(failures)})`;
  const unready = lapsed(facts);
  if (unready.length > 0) {
    return {
      evidence: `${plural(unready.length, 'pod')} that nobody had deleted stopped being ready, and ${empty}.`,
      fix:
        settlingFix(unready, facts) ??
        'Find out from the report why their readiness probe failed. If the load of a lost pod is too much for the rest, add a replica or lower --rate.',
    };
  }
  const rolling = {
    Deployment: '  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }',
    DaemonSet: '  updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }',
  }[type];
  const lines = [replicas < 2 && '  replicas: 2', (replicas >= 2 || strategy === 'Recreate') && rolling].filter(
    Boolean,
  );
  const shape = type === 'DaemonSet' ? 'a DaemonSet' : `${plural(replicas, 'replica')} and the ${strategy} strategy`;
  return {
    evidence: `With ${shape}, ${empty}.`,
    fix: `${placeOf(facts, 'spec')}:\n${lines.join('\n') || `  replicas: ${replicas + 1}`}`,
  };
});
