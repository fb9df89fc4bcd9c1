import type { WorkloadKind } from './kind.ts';

export const daemonSet: WorkloadKind = {
  controllerOf: (name) => ({ kind: 'DaemonSet', name }),
  revisionOf: (name, { metadata }) => `controllerrevisions/${name}-${metadata?.labels?.['controller-revision-hash']}`,
  progress: ({ status }) => ({
    wanted: status?.desiredNumberScheduled ?? 0,
    updated: status?.updatedNumberScheduled ?? 0,
  }),
  onePerNode: true,
  surgeField: 'updateStrategy',
  waitsOnUnreadyPod: false,
};
