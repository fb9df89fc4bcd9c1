import type { V1ContainerStateTerminated, V1LifecycleHandler, V1Pod } from '@kubernetes/client-node';
import { hookSeconds, servingSleepSeconds } from '../../manifests/hooks.ts';
import { runningContainers } from '../../manifests/pods.ts';
import type { ContainerSpec, Exit, PodState } from '../../timeline/entries.ts';
import type { StoredPod } from '../api/stored.ts';

type TimeOf = (stamp: string | Date) => number;

export const podId = (uid: string): string => uid.slice(0, 8);

export function specsOf(pod: StoredPod): ContainerSpec[] {
  return runningContainers(pod.spec).map((container) => {
    const [hook, seconds] = [container.lifecycle?.preStop, hookSeconds(container)];
    const sleepsFirst = (seconds === undefined && servingSleepSeconds(container)) || undefined;
    return {
      name: container.name,
      image: container.image ?? '',
      sidecar: !pod.spec.containers.includes(container),
      hook: hook && { action: actionOf(hook), seconds, sleepsFirst },
      hasReadinessProbe: container.readinessProbe !== undefined,
      hasStartupProbe: container.startupProbe && true,
      memoryLimit: container.resources?.limits?.memory,
    };
  });
}

/** Of a command, only the program: its arguments may hold secrets. */
const actionOf = (hook: V1LifecycleHandler): string =>
  hook.exec?.command?.[0] ? `exec ${hook.exec.command[0].split(/\s/)[0]}` : Object.keys(hook).join();

export const statusesOf = ({ status }: V1Pod) => [
  ...(status?.containerStatuses ?? []),
  ...(status?.initContainerStatuses ?? []),
];

export const isReady = ({ status }: V1Pod): boolean =>
  status?.conditions?.some(({ type, status }) => type === 'Ready' && status === 'True') ?? false;

export const hasEnded = ({ status }: V1Pod): boolean => ['Failed', 'Succeeded'].includes(status?.phase ?? '');

export function stateOf(pod: StoredPod, gone: boolean, timeOf: TimeOf): PodState {
  const { uid, name, deletionTimestamp, deletionGracePeriodSeconds: graceSeconds = 0 } = pod.metadata;
  const exitOf = (state?: V1ContainerStateTerminated): Exit | undefined =>
    state && { code: state.exitCode, reason: state.reason ?? '', finishedAt: timeOf(state.finishedAt ?? new Date()) };
  const names = new Set(runningContainers(pod.spec).map((container) => container.name));
  return {
    pod: podId(uid),
    name,
    ip: pod.status?.podIP,
    node: pod.spec.nodeName,
    ready: isReady(pod),
    // deletionTimestamp is the deadline, not the start.
    deletion: deletionTimestamp && { stampedAt: timeOf(deletionTimestamp) - graceSeconds * 1000, graceSeconds },
    gone: gone || undefined,
    containers: statusesOf(pod)
      // An init container matters only until it has succeeded.
      .filter(({ name, state }) => names.has(name) || state?.terminated?.exitCode !== 0)
      .map(({ name, state, lastState, restartCount }) => ({
        name,
        running: state?.running !== undefined,
        restarts: restartCount,
        waiting: state?.waiting?.reason,
        exit: exitOf(state?.terminated),
        lastExit: exitOf(lastState?.terminated),
      })),
  };
}
