import { placeOf } from '../manifests/fields.ts';
import { minimumField, mostReplicas, resolveShare } from '../manifests/target/replicas.ts';
import { plural } from '../support/text.ts';
import { standard } from '../policy/standard.ts';
import type { Rule, Subject, Violation } from './types.ts';

function setStrategy(field: string, replicas = 1): string {
  const surge = replicas >= standard.manyReplicas ? '25%' : 1;
  return `Set ${field}: { type: RollingUpdate, rollingUpdate: { maxSurge: ${surge}, maxUnavailable: 0 } }`;
}

export const rollingUpdate: Rule = {
  id: 'R-SHUT-K8S-3',
  severity: 'error',
  reason: 'A rollout starts a new pod before it stops an old one, so the ready pods never fall below the replicas.',
  traffic: true,
  check(subject) {
    const { kind } = subject.manifest.object;
    // A StatefulSet cannot surge: each pod must end before its successor can take its name.
    if (kind === 'StatefulSet') return [];
    return kind === 'Deployment' ? deploymentRollout(subject) : daemonSetRollout(subject);
  },
};

function* deploymentRollout({ manifest, autoscaler, replicas = 1 }: Subject): Generator<Violation> {
  const { type = 'RollingUpdate', rollingUpdate: written = {} } = manifest.object.spec.strategy ?? {};
  const { maxSurge = '25%', maxUnavailable = '25%' } = written;
  const violation = (path: string[], message: string): Violation => ({
    ...placeOf(manifest, ['spec', 'strategy', ...path]),
    message,
    fix: setStrategy('strategy', replicas),
  });
  if (type !== 'RollingUpdate')
    return yield violation(['type'], `The strategy is ${type}, and the standard asks for RollingUpdate.`);

  // A percentage that rounds down to 0 today stops doing so when the autoscaler adds pods.
  const most = mostReplicas(manifest.object, autoscaler?.object);
  const unavailable = resolveShare(maxUnavailable, most, Math.floor);
  if (unavailable > 0) {
    const origin = written.maxUnavailable === undefined ? ' by default' : '';
    const pods = `${autoscaler ? "the autoscaler's " : ''}${plural(most, 'pod')}`;
    yield violation(
      ['rollingUpdate', 'maxUnavailable'],
      `maxUnavailable is ${maxUnavailable}${origin}, so a rollout may stop ${Math.min(unavailable, most)} of ${pods} before any new one is ready.`,
    );
  }
  const surge = resolveShare(maxSurge, replicas || 1, Math.ceil);
  if (surge === 0) {
    yield violation(
      ['rollingUpdate', 'maxSurge'],
      `maxSurge is ${maxSurge}, so a rollout must stop a pod before it can start one.`,
    );
  } else if (replicas >= standard.manyReplicas && surge < resolveShare('25%', replicas, Math.ceil)) {
    yield violation(
      ['rollingUpdate', 'maxSurge'],
      `maxSurge is ${maxSurge} for ${replicas} replicas, and the standard asks for 25% from ${standard.manyReplicas} up.`,
    );
  }
}

function* daemonSetRollout({ manifest, pod }: Subject): Generator<Violation> {
  // Two pods cannot hold one port of a node, so a surge would never become ready.
  if (pod.hostNetwork || pod.containers.some(({ ports }) => ports?.some(({ hostPort }) => hostPort))) return;
  const { type, rollingUpdate: { maxSurge = 0, maxUnavailable = 1 } = {} } = manifest.object.spec.updateStrategy ?? {};
  // A DaemonSet rounds both percentages up.
  const [surge, unavailable] = [maxSurge, maxUnavailable].map((share) => resolveShare(share, 1, Math.ceil));
  if (type !== 'OnDelete' && surge && !unavailable) return;
  yield {
    ...placeOf(manifest, ['spec', 'updateStrategy']),
    message: "An update stops each node's pod before it starts the new one.",
    fix: setStrategy('updateStrategy'),
  };
}

export const recreate: Rule = {
  id: 'recreate-strategy',
  severity: 'error',
  reason: 'Recreate stops every pod before it starts a new one, so each deploy is an outage.',
  traffic: true,
  *check({ manifest, replicas }) {
    if (manifest.object.spec.strategy?.type !== 'Recreate') return;
    yield {
      ...placeOf(manifest, ['spec', 'strategy', 'type']),
      message: 'Recreate leaves no pod to answer during a deploy.',
      fix: setStrategy('strategy', replicas),
    };
  },
};

export const singleReplica: Rule = {
  id: 'single-replica',
  severity: 'warning',
  reason: 'When the only pod is deleted or evicted, nothing answers until its replacement is ready.',
  traffic: true,
  *check({ manifest, autoscaler, replicas }) {
    if (replicas !== 1) return;
    const field = autoscaler ? minimumField(autoscaler.object) : 'replicas';
    yield {
      ...placeOf(autoscaler ?? manifest, ['spec', field]),
      message: `${autoscaler ? 'The autoscaler may leave' : 'There is'} only one pod, and losing it is an outage.`,
      fix: `Set ${field}: 2, or more`,
    };
  },
};
