import type { V1Pod } from '@kubernetes/client-node';
import type { Workload } from '../manifests/types.ts';

export interface WorkloadStatus {
  observedGeneration?: number;
  updatedReplicas?: number;
  updateRevision?: string;
  desiredNumberScheduled?: number;
  updatedNumberScheduled?: number;
}

export type RunningWorkload = Workload & { status?: WorkloadStatus };

/** What sets one kind of workload apart from the others. */
export interface WorkloadKind {
  /** The controller that the workload called `name` gives this pod. */
  controllerOf(name: string, pod: V1Pod): { kind: string; name: string };
  /** The object in which Kubernetes keeps the template that this pod was made from, as `resource/name`. */
  revisionOf(name: string, pod: V1Pod): string;
  /** How many pods it should have, and how many of them have the current template. */
  progress(workload: RunningWorkload): { wanted: number; updated: number };
  /** It has one pod on each node, and so cannot be scaled or moved. */
  onePerNode: boolean;
  /** The field that can make a rollout start a new pod before it stops an old one. */
  surgeField?: 'strategy' | 'updateStrategy';
  /** It waits for ever on a pod that is not ready, even after a rollback. */
  waitsOnUnreadyPod: boolean;
}
