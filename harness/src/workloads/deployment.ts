import type { WorkloadKind } from './kind.ts';

export const deployment: WorkloadKind = {
  controllerOf(name, { metadata }) {
    const templateHash = metadata?.labels?.['pod-template-hash'] ?? '';
    return { kind: 'ReplicaSet', name: `${name.slice(0, 252 - templateHash.length)}-${templateHash}` };
  },
  progress: ({ spec, status }) => ({ wanted: spec.replicas ?? 1, updated: status?.updatedReplicas ?? 0 }),
  onePerNode: false,
  surgeField: 'strategy',
  waitsOnUnreadyPod: false,
};
