import type { CoreV1Event } from '@kubernetes/client-node';
import { statusesOf } from './pod-state.ts';
import type { StoredPod } from '../api/stored.ts';

/** Why the environment keeps a pod from starting. A pod that runs and fails is the workload's matter. */
export interface Obstacle {
  reason: string;
  /** It may go by itself, so it ends the run only once the wait for the pod is over. */
  mayPass: boolean;
}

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

/** A Job or an operator may still make an object, an old pod frees its quota, and a node or a registry gets ready. */
const passing =
  /(secret|configmap|serviceaccount) "[^"]+" not found|couldn't find key|exceeded quota|status unknown for quota|being terminated|failed calling webhook|timed out waiting|connection re(fused|set)|node\.kubernetes\.io\/not-ready|unbound immediate|QPS exceeded/i;

const obstacle = (reason: string): Obstacle => ({ reason, mayPass: passing.test(reason) });

export function obstacleOfPod(pod: StoredPod, canScale: boolean): Obstacle | undefined {
  const { name, deletionTimestamp } = pod.metadata;
  if (deletionTimestamp) return undefined;
  const scheduling = pod.status?.conditions?.find(({ reason }) => reason === 'Unschedulable');
  if (scheduling) {
    const reason = `Pod ${name} cannot be scheduled: ${scheduling.message} Try --nodes or --replicas, or lower its requests.`;
    return canScale ? { reason, mayPass: true } : obstacle(reason);
  }
  for (const { name: container, state, lastState } of statusesOf(pod)) {
    const { reason = '', message } = state?.waiting ?? {};
    const advice = waitingAdvice[reason];
    if (advice)
      return obstacle(`Container "${container}" of pod ${name} cannot start: ${reason}: ${message}. ${advice}`);
    const ended = (state?.terminated ?? lastState?.terminated)?.message;
    if (ended?.includes('exec format error'))
      return obstacle(`Container "${container}" of pod ${name} is for another architecture.`);
  }
  return undefined;
}

export function obstacleOfEvent({ reason = '', message, involvedObject }: CoreV1Event): Obstacle | undefined {
  const advice = eventAdvice[reason];
  if (!advice) return undefined;
  const found = obstacle(`${involvedObject.kind} ${involvedObject.name}: ${reason}: ${message}. ${advice}`);
  // The kubelet goes on trying a volume, which an old pod may still hold.
  return reason === 'FailedCreate' ? found : { ...found, mayPass: true };
}
