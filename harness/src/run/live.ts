import { ignoring, type Api } from '../cluster/api/api.ts';
import { workloadPath } from '../cluster/api/workload.ts';
import { basicPermissions, requirePermissions, type Permission } from '../cluster/deploy/permissions.ts';
import type { Cluster } from '../cluster/provision/cluster.ts';
import { groupOf, kindNamed } from '../manifests/kinds.ts';
import { manifestOf } from '../manifests/read/objects.ts';
import type { KubeObject, Manifest } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import type { ClusterPool } from './cluster-pool.ts';

export const liveKind = (name: string): string | undefined => kindNamed(/^(.*?)\//.exec(name)?.[1] ?? '');

export async function liveNamespace(
  options: ParsedScenario['target'],
  clusters: ClusterPool,
): Promise<{ cluster: Cluster; namespace: string }> {
  const cluster = clusters.context && (await clusters.existing());
  if (!cluster)
    throw new InputError(
      `${options.live ?? options.watch.join(' ')} names a live workload, which needs --context NAME. no502 never uses the current context.`,
    );
  if (options.with.length > 0 || Object.keys(options.images).length > 0)
    throw new InputError('A live workload is tested among what runs there: --image and --with are for manifests.');
  return {
    cluster,
    namespace: options.namespace ?? cluster.api.config.getContextObject(cluster.name)?.namespace ?? 'default',
  };
}

/** A running workload and what surrounds it, as manifests. */
export async function readLive(
  options: ParsedScenario['target'],
  clusters: ClusterPool,
): Promise<{ namespace: string; manifests: Manifest[] }> {
  const { live = '' } = options;
  const [kind, name] = [liveKind(live), live.split('/')[1]];
  if (!kind || !name)
    throw new InputError(`${live} is not a workload. Name it as deployment/NAME, statefulset/NAME or daemonset/NAME.`);
  const { cluster, namespace } = await liveNamespace(options, clusters);
  const { api } = cluster;
  const resource = `${kind.toLowerCase()}s.apps`;
  await requirePermissions(cluster, namespace, [
    ...basicPermissions,
    'list services',
    `get ${resource}`,
    `patch ${resource}`,
  ]);
  const workload = await api.get<KubeObject>(workloadPath(namespace, kind, name)).catch(ignoring(404));
  if (!workload) throw new InputError(`There is no ${live} in namespace ${namespace} of context ${clusters.context}.`);

  // All but the Services only refine the run, so it goes on without the permission to read them.
  const others = await Promise.all([
    list(api, namespace, 'v1', 'Service'),
    list(api, namespace, 'networking.k8s.io/v1', 'Ingress'),
    list(api, namespace, 'policy/v1', 'PodDisruptionBudget'),
    list(api, namespace, 'autoscaling/v2', 'HorizontalPodAutoscaler'),
  ]);
  const objects = [workload, ...others.flat()];
  return {
    namespace,
    manifests: objects.map((object) => manifestOf(object, `${object.kind.toLowerCase()}/${object.metadata.name}`)),
  };
}

const controllers = [
  ['v1', 'Service'],
  ['apps/v1', 'Deployment'],
  ['apps/v1', 'ReplicaSet'],
  ['apps/v1', 'StatefulSet'],
  ['apps/v1', 'DaemonSet'],
  ['batch/v1', 'Job'],
  ['v1', 'ReplicationController'],
] as const;

/** What could take the agent's pod for one of its own. */
export async function readSelectors(cluster: Cluster, namespace: string): Promise<KubeObject[]> {
  const permissions = controllers.map(
    ([apiVersion, kind]): Permission => `list ${[pluralOf(kind), groupOf({ apiVersion })].filter(Boolean).join('.')}`,
  );
  await requirePermissions(cluster, namespace, permissions);
  return (
    await Promise.all(controllers.map(([apiVersion, kind]) => list(cluster.api, namespace, apiVersion, kind)))
  ).flat();
}

const pluralOf = (kind: string): string => kind.toLowerCase().replace(/s$/, 'se') + 's';

/** With no permission to read them, there are none. */
export async function list(api: Api, namespace: string, apiVersion: string, kind: string): Promise<KubeObject[]> {
  const path = `${apiVersion === 'v1' ? '/api' : '/apis'}/${apiVersion}/namespaces/${namespace}/${pluralOf(kind)}`;
  const items = await api.list<KubeObject>(path).catch(ignoring(403, 404));
  return (items ?? []).map((item) => ({ ...item, apiVersion, kind }));
}
