import type { V1Pod } from '@kubernetes/client-node';
import type { WorkloadKind } from './kind.ts';

function replicaSetOf(name: string, { metadata }: V1Pod): string {
  const templateHash = metadata?.labels?.['pod-template-hash'] ?? '';
  return `${name.slice(0, 252 - templateHash.length)}-${templateHash}`;
}

export const deployment: WorkloadKind = {
  controllerOf: (name, pod) => ({ kind: 'ReplicaSet', name: replicaSetOf(name, pod) }),
  revisionOf: (name, pod) => `replicasets/${replicaSetOf(name, pod)}`,
  progress: ({ spec, status }) => ({ wanted: spec.replicas ?? 1, updated: status?.updatedReplicas ?? 0 }),
  onePerNode: false,
  surgeField: 'strategy',
  waitsOnUnreadyPod: false,
};
