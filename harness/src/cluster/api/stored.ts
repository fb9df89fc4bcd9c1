import type { KubernetesObject, V1ObjectMeta, V1Pod } from '@kubernetes/client-node';
import type { PodSpec } from '../../manifests/types.ts';

/** An object as the API server gives it back. The client's types leave every field optional, as on the way there. */
export type Stored<T extends KubernetesObject> = T & {
  metadata: V1ObjectMeta & { name: string; namespace: string; uid: string; resourceVersion: string };
};

export type StoredPod = Stored<V1Pod> & { spec: PodSpec };
