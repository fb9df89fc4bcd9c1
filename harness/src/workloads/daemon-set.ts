import type { WorkloadKind } from './kind.ts';

export const daemonSet: WorkloadKind = {
  controllerOf: (name) => ({ kind: 'DaemonSet', name }),
  progress: ({ status }) => ({
    wanted: status?.desiredNumberScheduled ?? 0,
    updated: status?.updatedNumberScheduled ?? 0,
  }),
  onePerNode: true,
  surgeField: 'updateStrategy',
  waitsOnUnreadyPod: false,
};
