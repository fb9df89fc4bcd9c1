import type { WorkloadKind } from './kind.ts';

export const statefulSet: WorkloadKind = {
  controllerOf: (name) => ({ kind: 'StatefulSet', name }),
  revisionOf: (_, { metadata }) => `controllerrevisions/${metadata?.labels?.['controller-revision-hash']}`,
  progress: ({ spec, status }) => ({ wanted: spec.replicas ?? 1, updated: status?.updatedReplicas ?? 0 }),
  onePerNode: false,
  waitsOnUnreadyPod: true,
};
