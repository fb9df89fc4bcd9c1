import type { CoreV1Event, V1Pod } from '@kubernetes/client-node';
import { statusesOf } from './pod-state.ts';

const waitingAdvice: Record<string, string> = {
  ErrImagePull: 'Push the image, or name another with --image OLD=NEW.',
  ImagePullBackOff: 'Push the image, or name another with --image OLD=NEW.',
  ErrImageNeverPull: 'Build the image, or name another with --image OLD=NEW.',
  InvalidImageName: 'Mend the name, or give another with --image OLD=NEW.',
  CreateContainerConfigError: 'Add what it lacks with --with FILE.',
  CreateContainerError: 'Check its command and its volumes.',
};

const eventAdvice: Record<string, string> = {
  FailedMount: 'Add what it lacks with --with FILE.',
  FailedAttachVolume: 'Give it a volume that this cluster has.',
  FailedCreate: 'Add what it lacks with --with FILE, or mend the pod template.',
};

/** Why the environment keeps this pod from starting, if it does. A pod that runs and fails is the workload's matter. */
export function obstacleOfPod(pod: V1Pod, canScale: boolean): string | undefined {
  const { name, deletionTimestamp } = pod.metadata!;
  if (deletionTimestamp) return undefined;
  const scheduling = pod.status?.conditions?.find(({ reason }) => reason === 'Unschedulable');
  // A node that is still starting has a taint that goes by itself.
  if (scheduling && !canScale && !scheduling.message?.includes('node.kubernetes.io/not-ready')) {
    return `Pod ${name} cannot be scheduled: ${scheduling.message} Try --nodes or --replicas, or lower its requests.`;
  }
  for (const { name: container, state, lastState } of statusesOf(pod)) {
    const { reason = '', message } = state?.waiting ?? {};
    const advice = waitingAdvice[reason];
    if (advice) return `Container "${container}" of pod ${name} cannot start: ${reason}: ${message}. ${advice}`;
    const ended = (state?.terminated ?? lastState?.terminated)?.message;
    if (ended?.includes('exec format error'))
      return `Container "${container}" of pod ${name} is for another architecture.`;
  }
  return undefined;
}

export function obstacleOfEvent({ reason = '', message, involvedObject }: CoreV1Event): string | undefined {
  // The kubelet's caches and a new namespace's service account come a moment late, and an API server comes back.
  const passing =
    /timed out waiting|not registered|serviceaccount "default" not found|being terminated|failed to fetch token|connection re(fused|set)/.test(
      message ?? '',
    );
  const advice = eventAdvice[reason];
  return advice && !passing
    ? `${involvedObject.kind} ${involvedObject.name}: ${reason}: ${message}. ${advice}`
    : undefined;
}
