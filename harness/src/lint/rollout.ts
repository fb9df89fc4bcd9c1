import { placeOf } from '../manifests/fields.ts';
import { builtInKind } from '../manifests/kinds.ts';
import { minimumField, mostReplicas, resolveShare } from '../manifests/target/replicas.ts';
import { plural } from '../support/text.ts';
import { fieldLines } from '../support/flow-yaml.ts';
import { surgeStrategy } from '../policy/policy.ts';
import { manyReplicas } from '../policy/standard.ts';
import type { Rule, Subject, Violation } from './types.ts';

/** Two pods of one workload must be able to run at once. */
const afterClaim = (claim: string, fix: string): string =>
  `First do without the claim ${claim}, or make it ReadWriteMany: a second pod may be unable to mount it. Then: ${fix}`;

function setStrategy(
  field: string,
  { manifest, replicas, exclusiveClaim }: Subject,
): Pick<Violation, 'fix' | 'changes'> {
  const { kind, spec } = manifest.object;
  if ((kind as string) === 'DeploymentConfig') return { fix: 'Set strategy: { type: Rolling }' };
  const fields = { [field]: surgeStrategy(replicas, (spec.strategy ?? spec.updateStrategy)?.rollingUpdate?.maxSurge) };
  const fix = `Set ${fieldLines(fields)[0]}`;
  return exclusiveClaim ? { fix: afterClaim(exclusiveClaim, fix) } : { fix, changes: [{ type: 'fields', fields }] };
}

export const rollingUpdate: Rule = {
  id: 'R-SHUT-K8S-3',
  severity: 'error',
  reason: 'A rollout starts a new pod before it stops an old one, so the ready pods never fall below the replicas.',
  scope: 'stateless',
  check(subject) {
    const kind = builtInKind(subject.manifest.object);
    // A StatefulSet cannot surge, since each pod must end before its successor takes its name. Other kinds have their own ways.
    return kind === 'Deployment' ? deploymentRollout(subject) : kind === 'DaemonSet' ? daemonSetRollout(subject) : [];
  },
};

function* deploymentRollout(subject: Subject): Generator<Violation> {
  const { manifest, autoscaler, replicas = 1 } = subject;
  const { type = 'RollingUpdate', rollingUpdate: written = {} } = manifest.object.spec.strategy ?? {};
  const { maxSurge = '25%', maxUnavailable = '25%' } = written;
  const violation = (path: string[], message: string, losesRequests = false): Violation => ({
    ...placeOf(manifest, ['spec', 'strategy', ...path]),
    message,
    losesRequests,
    ...setStrategy('strategy', subject),
  });
  if (type !== 'RollingUpdate')
    return yield violation(['type'], `The strategy is ${type}, which leaves no pod to answer during a deploy.`, true);

  // A percentage that rounds down to 0 today stops doing so when the autoscaler adds pods.
  const most = mostReplicas(manifest.object, autoscaler?.object);
  const unavailable = resolveShare(maxUnavailable, most, Math.floor);
  if (unavailable > 0) {
    const origin = written.maxUnavailable === undefined ? ' by default' : '';
    const pods = `${autoscaler ? "the autoscaler's " : ''}${plural(most, 'pod')}`;
    yield violation(
      ['rollingUpdate', 'maxUnavailable'],
      `maxUnavailable is ${maxUnavailable}${origin}, so a rollout may stop ${Math.min(unavailable, most)} of ${pods} before any new one is ready.`,
      replicas > 0 && resolveShare(maxUnavailable, replicas, Math.floor) >= replicas,
    );
  }
  const surge = resolveShare(maxSurge, replicas || 1, Math.ceil);
  if (surge === 0) {
    yield violation(
      ['rollingUpdate', 'maxSurge'],
      `maxSurge is ${maxSurge}, so a rollout must stop a pod before it can start one.`,
      replicas === 1,
    );
  } else if (replicas >= manyReplicas && surge < resolveShare('25%', replicas, Math.ceil)) {
    yield violation(
      ['rollingUpdate', 'maxSurge'],
      `maxSurge is ${maxSurge} for ${replicas} replicas, and the standard asks for 25% from ${manyReplicas} up.`,
    );
  }
}

function* daemonSetRollout(subject: Subject): Generator<Violation> {
  const { manifest, pod } = subject;
  // Two pods cannot hold one port of a node, so a surge would never become ready.
  if (pod.hostNetwork || pod.containers.some(({ ports }) => ports?.some(({ hostPort }) => hostPort))) return;
  const { type, rollingUpdate: { maxSurge = 0, maxUnavailable = 1 } = {} } = manifest.object.spec.updateStrategy ?? {};
  // A DaemonSet rounds both percentages up.
  const [surge, unavailable] = [maxSurge, maxUnavailable].map((share) => resolveShare(share, 1, Math.ceil));
  if (type !== 'OnDelete' && surge && !unavailable) return;
  yield {
    ...placeOf(manifest, ['spec', 'updateStrategy']),
    message: "An update stops each node's pod before it starts the new one.",
    ...setStrategy('updateStrategy', subject),
  };
}

export const recreate: Rule = {
  id: 'recreate-strategy',
  severity: 'error',
  reason: 'Recreate stops every pod before it starts a new one, so each deploy is an outage.',
  scope: 'stateless',
  partOf: rollingUpdate.id,
  *check(subject) {
    const { manifest } = subject;
    if (manifest.object.spec.strategy?.type !== 'Recreate') return;
    yield {
      ...placeOf(manifest, ['spec', 'strategy', 'type']),
      message: 'Recreate leaves no pod to answer during a deploy.',
      losesRequests: true,
      ...setStrategy('strategy', subject),
    };
  },
};

export const singleReplica: Rule = {
  id: 'single-replica',
  severity: 'warning',
  reason: 'When the only pod is deleted or evicted, nothing answers until its replacement is ready.',
  scope: 'stateless',
  *check({ manifest, autoscaler, replicas, exclusiveClaim }) {
    if (replicas !== 1) return;
    const field = autoscaler ? minimumField(autoscaler.object) : 'replicas';
    const fix = `Set ${field}: 2, or more`;
    yield {
      ...placeOf(autoscaler ?? manifest, ['spec', field]),
      message: `${autoscaler ? 'The autoscaler may leave' : 'There is'} only one pod, and losing it is an outage.`,
      fix: exclusiveClaim ? afterClaim(exclusiveClaim, fix) : fix,
    };
  },
};
