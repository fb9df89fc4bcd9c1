import { isDeepStrictEqual } from 'node:util';
import { dotted, isRecord } from '../fields.ts';
import { groupOf } from '../kinds.ts';
import type { KubeObject, Manifest, Path } from '../types.ts';

export type ReleaseEvent = 'install' | 'upgrade' | 'rollback';

/** One thing that a release does to the cluster. */
export type ReleaseStep =
  | { how: 'hook' | 'added' | 'removed'; manifest: Manifest }
  | { how: 'changed'; manifest: Manifest; patch: object; paths: Path[] };

/** The order in which Helm applies kinds. Others come last. */
const kindOrder =
  `PriorityClass Namespace NetworkPolicy ResourceQuota LimitRange PodDisruptionBudget ServiceAccount Secret ConfigMap
  StorageClass PersistentVolume PersistentVolumeClaim CustomResourceDefinition ClusterRole ClusterRoleBinding Role RoleBinding
  Service DaemonSet Pod ReplicationController ReplicaSet Deployment HorizontalPodAutoscaler StatefulSet Job CronJob
  IngressClass Ingress APIService`.split(/\s+/);

const rankOf = ({ object }: Manifest): number =>
  kindOrder.includes(object.kind) ? kindOrder.indexOf(object.kind) : kindOrder.length;

const helmSays = ({ object }: Manifest, what: string): string | undefined =>
  object.metadata.annotations?.[`helm.sh/${what}`];

export const isHook = (manifest: Manifest): boolean => helmSays(manifest, 'hook') !== undefined;

/** Whether it is there after this event: a hook is only if it runs on it. */
export const belongsTo = (event: ReleaseEvent, manifest: Manifest): boolean =>
  helmSays(manifest, 'hook')?.includes(event) ?? true;

export const identityOf = (object: KubeObject): string =>
  [groupOf(object), object.kind, object.metadata.namespace, object.metadata.name].join('/');

/** The JSON merge patch that turns one into the other. */
function mergePatch(before: unknown, after: unknown): unknown {
  if (!isRecord(before) || !isRecord(after)) return after ?? null;
  const keys = Object.keys({ ...before, ...after }).filter((key) => !isDeepStrictEqual(before[key], after[key]));
  const patch = Object.fromEntries(keys.map((key) => [key, mergePatch(before[key], after[key])]));
  // The server gave the old strategy settings that the new one may not have.
  return ['Recreate', 'OnDelete'].includes(patch.type as string) ? { ...patch, rollingUpdate: null } : patch;
}

/** The fields in which two values differ. */
export function pathsBetween(before: unknown, after: unknown, path: Path = []): Path[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (Array.isArray(before) && Array.isArray(after) && before.length === after.length)
    return after.flatMap((item, index) => pathsBetween(before[index], item, [...path, index]));
  if (!isRecord(before) || !isRecord(after)) return [path];
  return Object.keys({ ...before, ...after }).flatMap((key) => pathsBetween(before[key], after[key], [...path, key]));
}

export const fieldNames = (paths: Path[]): string[] => paths.map(dotted);

/** What takes a cluster from one version to the other, in Helm's order. An object that is the same in both has no step. */
export function stepsBetween(from: Manifest[], to: Manifest[], event: ReleaseEvent): ReleaseStep[] {
  const objectsOf = (manifests: Manifest[]): Map<string, Manifest> =>
    new Map(manifests.filter((each) => !isHook(each)).map((each) => [identityOf(each.object), each]));
  const [before, after] = [objectsOf(from), objectsOf(to)];
  const weightOf = (manifest: Manifest): number => Number(helmSays(manifest, 'hook-weight')) || 0;
  const hooks = (when: string): ReleaseStep[] =>
    to
      .filter((each) => helmSays(each, 'hook')?.includes(`${when}-${event}`))
      .toSorted(
        (one, other) =>
          weightOf(one) - weightOf(other) ||
          rankOf(one) - rankOf(other) ||
          one.object.metadata.name.localeCompare(other.object.metadata.name),
      )
      .map((manifest) => ({ how: 'hook', manifest }));
  const applied = [...after.values()]
    .toSorted((one, other) => rankOf(one) - rankOf(other))
    .flatMap((manifest): ReleaseStep[] => {
      const old = before.get(identityOf(manifest.object))?.object;
      if (!old) return [{ how: 'added', manifest }];
      const paths = pathsBetween(old, manifest.object);
      return paths.length > 0
        ? [{ how: 'changed', manifest, paths, patch: mergePatch(old, manifest.object) as object }]
        : [];
    });
  const removed = [...before]
    .filter(([identity, manifest]) => !after.has(identity) && helmSays(manifest, 'resource-policy') !== 'keep')
    .map(([, manifest]): ReleaseStep => ({ how: 'removed', manifest }));
  return [...hooks('pre'), ...applied, ...removed, ...hooks('post')].filter(
    ({ manifest }) => manifest.object.kind !== 'Namespace',
  );
}
