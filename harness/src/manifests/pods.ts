import type { V1Container, V1PodSpec } from '@kubernetes/client-node';
import { valueAt } from './fields.ts';
import { builtInKind } from './kinds.ts';
import type { KubeObject, Path } from './types.ts';

const templated = ['Deployment', 'StatefulSet', 'DaemonSet', 'ReplicaSet', 'ReplicationController', 'Job'];

export function podSpecPath(object: KubeObject): Path | undefined {
  const kind = builtInKind(object) ?? '';
  if (kind === 'Pod') return ['spec'];
  if (kind === 'CronJob') return ['spec', 'jobTemplate', 'spec', 'template', 'spec'];
  return templated.includes(kind) ? ['spec', 'template', 'spec'] : undefined;
}

export function podSpecOf(object: KubeObject): V1PodSpec | undefined {
  const path = podSpecPath(object);
  return path && (valueAt(object, path) as V1PodSpec | undefined);
}

/** Init containers first. A patch may have neither list. */
export const containersOf = (spec: Partial<V1PodSpec>): V1Container[] => [
  ...(spec.initContainers ?? []),
  ...(spec.containers ?? []),
];

/** Those that run for as long as the pod does: the ordinary containers, then the native sidecars. */
export const runningContainers = (spec: V1PodSpec): V1Container[] => [
  ...spec.containers,
  ...(spec.initContainers ?? []).filter(({ restartPolicy }) => restartPolicy === 'Always'),
];

export function containerPath(spec: Partial<V1PodSpec>, container: V1Container): Path {
  const index = spec.containers?.indexOf(container) ?? -1;
  return index >= 0 ? ['containers', index] : ['initContainers', spec.initContainers?.indexOf(container) ?? -1];
}

export const defaultGraceSeconds = 30;

export const graceSecondsOf = (spec: V1PodSpec): number => spec.terminationGracePeriodSeconds ?? defaultGraceSeconds;
