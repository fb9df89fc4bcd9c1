import { ignoring, pathOf, type Api } from '../cluster/api/api.ts';
import { saveUndo, undoAll, type Undo } from '../cluster/deploy/leftovers.ts';
import { basicPermissions, requirePermissions } from '../cluster/deploy/permissions.ts';
import { workloadPath, type WorkloadHandle } from '../cluster/api/workload.ts';
import { kindNamed } from '../manifests/kinds.ts';
import { manifestOf } from '../manifests/read/objects.ts';
import type { KubeObject, Manifest } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import type { ClusterPool } from './cluster-pool.ts';

export const liveKind = (name: string): string | undefined => kindNamed(/^(.*?)\//.exec(name)?.[1] ?? '');

/** A running workload and what surrounds it, as manifests. */
export async function readLive(
  options: ParsedScenario['target'],
  clusters: ClusterPool,
): Promise<{ namespace: string; manifests: Manifest[] }> {
  const [kind, name] = [liveKind(options.live!), options.live!.split('/')[1]];
  if (!kind || !name)
    throw new InputError(
      `${options.live} is not a workload. Name it as deployment/NAME, statefulset/NAME or daemonset/NAME.`,
    );
  if (!clusters.context)
    throw new InputError(
      `${options.live} names a live workload, which needs --context NAME. no502 never uses the current context.`,
    );
  if (options.with.length > 0 || Object.keys(options.images).length > 0) {
    throw new InputError('A live workload is tested among what runs there: --image and --with are for manifests.');
  }
  const cluster = (await clusters.existing())!;
  const { api } = cluster;
  const namespace = options.namespace ?? api.config.getContextObject(clusters.context)!.namespace ?? 'default';
  const resource = `${kind.toLowerCase()}s.apps`;
  await requirePermissions(cluster, namespace, [
    ...basicPermissions,
    'list services',
    `get ${resource}`,
    `patch ${resource}`,
  ]);
  const workload = await api.get<KubeObject>(workloadPath(namespace, kind, name)).catch(ignoring(404));
  if (!workload)
    throw new InputError(`There is no ${options.live} in namespace ${namespace} of context ${clusters.context}.`);

  // All but the Services only refine the run, so it goes on without the permission to read them.
  const list = async (apiVersion: string, kind: string, plural: string): Promise<KubeObject[]> => {
    const path =
      apiVersion === 'v1' ? pathOf(namespace, plural) : `/apis/${apiVersion}/namespaces/${namespace}/${plural}`;
    return ((await api.list<KubeObject>(path).catch(ignoring(403, 404))) ?? []).map((item) => ({
      ...item,
      apiVersion,
      kind,
    }));
  };
  const others = await Promise.all([
    list('v1', 'Service', 'services'),
    list('networking.k8s.io/v1', 'Ingress', 'ingresses'),
    list('policy/v1', 'PodDisruptionBudget', 'poddisruptionbudgets'),
    list('autoscaling/v2', 'HorizontalPodAutoscaler', 'horizontalpodautoscalers'),
  ]);
  const objects = [workload, ...others.flat()];
  return {
    namespace,
    manifests: objects.map((object) => manifestOf(object, `${object.kind.toLowerCase()}/${object.metadata.name}`)),
  };
}

/** Arranges for a live workload to be put back as it was and for the `created` paths to go, after a kill too. */
export async function guardLive(
  api: Api,
  workload: WorkloadHandle,
  created: string[],
  options: { runId: string; autoscaled: boolean; undo: AsyncDisposableStack },
): Promise<void> {
  const { template, replicas, strategy, updateStrategy, minReadySeconds = 0 } = (await workload.read()).spec;
  const patch = Object.entries({
    template,
    strategy,
    updateStrategy,
    minReadySeconds,
    replicas: options.autoscaled ? undefined : replicas,
  })
    .filter(([, value]) => value !== undefined)
    .map(([field, value]) => ({ op: 'add', path: `/spec/${field}`, value }));
  const steps: Undo[] = [...created.map((path) => ({ path })), { path: workload.path, patch }];
  const cleaner = api.until(undefined);
  const name = `no502-undo-${options.runId}`;
  // The API server may apply a write whose reply is lost, so the undo comes first. The note goes only once it is done.
  options.undo.defer(async () => {
    await undoAll(cleaner, steps);
    await cleaner.delete(pathOf(workload.namespace, 'configmaps', name));
  });
  await saveUndo(cleaner, workload.namespace, name, options.runId, steps).catch(ignoring(409));
}
