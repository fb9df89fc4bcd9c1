import type { V1Namespace } from '@kubernetes/client-node';
import type { KubeObject, Manifest, Service } from '../../manifests/types.ts';
import { InputError, SetupError } from '../../support/errors.ts';
import { poll } from '../../support/poll.ts';
import { ignoring, pathOf, selecting, type Api } from '../api/api.ts';
import { hasServiceAccount, type Cluster } from '../provision/cluster.ts';
import { removeNamespace, undoAll } from './leftovers.ts';
import { marked, runLabel } from '../api/owner.ts';
import { resourceFinder, type Resource } from '../api/resources.ts';
import { acquireLock } from './locks.ts';

export interface Placed {
  manifest: Manifest;
  /** Absent for a kind that the cluster lacks, or will have only once the manifests define it. */
  resource: Resource | undefined;
  namespace: string;
}

export interface NamespaceOptions {
  runId: string;
  /** For objects that name none. */
  namespace: string;
  /** The cluster ends with this run, so nothing in it needs removing. */
  clusterGoesToo: boolean;
  undo: AsyncDisposableStack;
  signal: AbortSignal;
}

export async function place(api: Api, manifests: Manifest[], namespace: string): Promise<Placed[]> {
  const find = resourceFinder(api);
  return Promise.all(
    manifests.map(async (manifest) => ({
      manifest,
      resource: await find(manifest.object),
      namespace: manifest.object.metadata.namespace || namespace,
    })),
  );
}

/** On a cluster that is not ours, a run stays in its own namespace and draws no traffic from outside. */
export function rejectOutsideNamespace({ manifest, resource, namespace }: Placed, own: string): void {
  const { kind, metadata, spec } = manifest.object as Service;
  const refuse = (why: string): never => {
    const where = `${manifest.file}:${manifest.lineOf([])}`;
    throw new InputError(
      `${where}: ${kind} ${metadata.name} ${why}, which --context refuses. Leave it out, or run on kind.`,
    );
  };
  if (!resource) return;
  if (!resource.namespaced) refuse('is cluster-wide');
  if (namespace !== own) refuse(`names the namespace ${namespace}`);
  if (/^(Ingress|Gateway|\w*Route)$/.test(kind)) refuse('takes traffic from outside');
  if (kind === 'Service' && spec?.type === 'LoadBalancer') refuse('is a LoadBalancer');
  if (kind === 'Service' && spec?.externalIPs?.length) refuse('claims external addresses');
}

/** Makes the namespaces that the objects need, in turn with other runs, and arranges for all of it to be removed. */
export async function prepareNamespaces(cluster: Cluster, placed: Placed[], options: NamespaceOptions): Promise<void> {
  const { runId, undo, signal } = options;
  const { api } = cluster;
  const cleaner = api.until(undefined, 30_000);
  const defer = (step: () => Promise<unknown>): void =>
    undo.defer(async () => void (options.clusterGoesToo || (await step())));
  const declared = placed
    .filter(({ manifest }) => manifest.object.kind === 'Namespace')
    .map(({ manifest }) => manifest.object);
  const known = placed.filter(({ resource, manifest }) => resource && manifest.object.kind !== 'Namespace');
  const names = new Set([
    ...declared.map(({ metadata }) => metadata.name),
    ...known.filter(({ resource }) => resource!.namespaced).map(({ namespace }) => namespace),
  ]);

  // Always in the same order, so that no two runs wait for each other.
  const shared = [...names].filter((name) => name !== options.namespace).map((name) => `namespace ${name}`);
  if (known.some(isClusterWide)) shared.push('cluster-wide objects');
  for (const what of cluster.own ? shared.toSorted() : []) {
    const isCovered = (each: Placed) =>
      what === (each.resource!.namespaced ? `namespace ${each.namespace}` : 'cluster-wide objects');
    // By label, so that an object of the same name that was there before is spared.
    const paths = known.filter(isCovered).flatMap(({ resource, namespace }) => [
      resource!.path(namespace),
      // The agent runs beside the workload.
      ...(resource!.namespaced ? [pathOf(namespace, 'pods'), pathOf(namespace, 'configmaps')] : []),
    ]);
    const steps = [...new Set(paths)].map((path) => ({ path: path + selecting(`${runLabel}=${runId}`) }));
    const turn = await acquireLock(api, what, runId, steps, signal);
    defer(() => undoAll(cleaner, [{ path: turn }, ...steps]));
  }

  await Promise.all(
    [...names].map(async (name) => {
      const path = `/api/v1/namespaces/${name}`;
      const read = (from: Api) => from.get<V1Namespace>(path).catch(ignoring(404));
      const isGone = async (): Promise<boolean> => !(await read(cleaner));
      const found = name === options.namespace ? undefined : await read(api);
      if (found && !found.metadata!.labels?.[runLabel]) return awaitEarlierPods(api, name, signal);
      if (found && !(await poll(isGone, 180_000, signal, 200)))
        throw new SetupError(`Namespace ${name} is still being deleted.`);
      defer(async () => {
        await removeNamespace(cleaner, name);
        if (signal.aborted) await poll(isGone, 30_000, undefined, 200);
      });
      const written: KubeObject['metadata'] = declared.find(({ metadata }) => metadata.name === name)?.metadata ?? {
        name,
      };
      const { labels, annotations } = written;
      await cleaner
        .create('/api/v1/namespaces', { metadata: marked({ name, labels, annotations }, runId) })
        .catch(ignoring(409));
      await poll(() => hasServiceAccount(api, name), 30_000, signal, 10);
    }),
  );
}

function isClusterWide({ resource, manifest }: Placed): boolean {
  const { kind, spec } = manifest.object as Service;
  return !resource!.namespaced || (kind === 'Service' && (spec?.ports?.some(({ nodePort }) => nodePort) ?? false));
}

/** In a namespace that stays, such as `default`, the pods of the run before may still be ending. */
async function awaitEarlierPods(api: Api, namespace: string, signal: AbortSignal): Promise<void> {
  const areGone = async () =>
    !(await api.list<KubeObject>(pathOf(namespace, 'pods'))).some(({ metadata }) => metadata.deletionTimestamp);
  await poll(areGone, 120_000, signal, 200);
}
