import type { Workload } from '../manifests/types.ts';
import { daemonSet } from './daemon-set.ts';
import { deployment } from './deployment.ts';
import type { RunningWorkload, WorkloadKind } from './kind.ts';
import { statefulSet } from './stateful-set.ts';

export const workloadKinds: Record<Workload['kind'], WorkloadKind> = {
  Deployment: deployment,
  StatefulSet: statefulSet,
  DaemonSet: daemonSet,
};

/** Under OnDelete, a new template reaches a pod only when someone deletes it. */
export const rollsByItself = ({ spec }: Workload): boolean => spec.updateStrategy?.type !== 'OnDelete';

/** How many pods it should have, once its controller has given the current template to all that it will. */
export function settledReplicas(workload: RunningWorkload): number | undefined {
  const { kind, metadata, spec, status } = workload;
  const { wanted, updated } = workloadKinds[kind].progress(workload);
  const toUpdate = rollsByItself(workload) ? wanted - (spec.updateStrategy?.rollingUpdate?.partition ?? 0) : 0;
  return status?.observedGeneration === metadata.generation && updated >= toUpdate ? wanted : undefined;
}
