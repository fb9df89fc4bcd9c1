import type { V1PersistentVolumeClaim } from '@kubernetes/client-node';
import { ofKind, sameNamespace } from '../kinds.ts';
import type { KubeObject, Manifest, Workload } from '../types.ts';

export type Autoscaler = KubeObject & {
  spec?: {
    scaleTargetRef?: { kind?: string; name?: string };
    minReplicas?: number;
    maxReplicas?: number;
    minReplicaCount?: number;
    maxReplicaCount?: number;
  };
};

/** HorizontalPodAutoscalers and KEDA's ScaledObjects. */
export const autoscalersIn = (manifests: Manifest[]): Manifest<Autoscaler>[] =>
  ['HorizontalPodAutoscaler', 'ScaledObject'].flatMap((kind) => ofKind<Autoscaler>(manifests, kind));

export function scales(autoscaler: Autoscaler, workload: Workload): boolean {
  const { kind = 'Deployment', name } = autoscaler.spec?.scaleTargetRef ?? {};
  return kind === workload.kind && name === workload.metadata.name && sameNamespace(autoscaler, workload);
}

export const minimumField = ({ kind }: Autoscaler): 'minReplicas' | 'minReplicaCount' =>
  kind === 'ScaledObject' ? 'minReplicaCount' : 'minReplicas';

/** The fewest pods that serve; undefined for a DaemonSet. An autoscaler that may go to 0 has one under traffic. */
export function fewestReplicas(workload: Workload, autoscaler: Autoscaler | undefined): number | undefined {
  if (workload.kind === 'DaemonSet') return undefined;
  return autoscaler ? autoscaler.spec?.[minimumField(autoscaler)] || 1 : (workload.spec.replicas ?? 1);
}

/** The most pods that a Deployment or a StatefulSet may have. */
export function mostReplicas(workload: Workload, autoscaler: Autoscaler | undefined): number {
  if (autoscaler?.kind === 'ScaledObject') return autoscaler.spec?.maxReplicaCount ?? 100;
  return autoscaler?.spec?.maxReplicas ?? fewestReplicas(workload, autoscaler) ?? 1;
}

/** A count, or a percentage of `total`. Which way it rounds depends on the field. */
export const resolveShare = (share: number | string, total: number, round: (exact: number) => number): number =>
  typeof share === 'number' ? share : round((Number.parseInt(share) * total) / 100);

/** The claim that keeps a workload to one node, and most often to one pod. One that the manifests lack may be any. */
export function exclusiveClaim(
  workload: Workload,
  claims: Manifest<KubeObject & V1PersistentVolumeClaim>[],
): string | undefined {
  const isShared = (name: string): boolean =>
    claims.some(({ object }) => object.metadata.name === name && /Many/.test(String(object.spec?.accessModes)));
  return workload.spec.template.spec.volumes
    ?.flatMap(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName ?? [])
    .find((name) => !isShared(name));
}
