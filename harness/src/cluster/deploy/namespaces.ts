import type { V1Namespace } from '@kubernetes/client-node';
import type { KubeObject, Manifest, Service } from '../../manifests/types.ts';
import { SetupError } from '../../support/errors.ts';
import { poll } from '../../support/poll.ts';
import { ignoring, pathOf, selecting, type Api } from '../api/api.ts';
import { hasServiceAccount, type Cluster } from '../provision/cluster.ts';
import { removeAll, removeNamespace } from './leftovers.ts';
import { marked, runLabel } from '../api/owner.ts';
import { resourceFinder, type Resource } from '../api/resources.ts';
import { acquireLock } from './locks.ts';

export interface Placed {
  manifest: Manifest;
  /** Absent for a kind that the cluster lacks, or will have only once the manifests define it. */
  resource: Resource | undefined;
  namespace: string;
}

/** One of a kind that the cluster has. */
export type Known = Placed & { resource: Resource };

export const isKnown = (placed: Placed): placed is Known => placed.resource !== undefined;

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

/** What a run has in a namespace beside its manifests: the claims of a StatefulSet, and the agent. */
const madeBeside = ['persistentvolumeclaims', 'pods', 'configmaps'];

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
  const known = placed.filter(isKnown).filter(({ manifest }) => manifest.object.kind !== 'Namespace');
  const names = new Set([
    ...declared.map(({ metadata }) => metadata.name),
    ...known.filter(({ resource }) => resource.namespaced).map(({ namespace }) => namespace),
  ]);

  // Always in the same order, so that no two runs wait for each other.
  const shared = [...names].filter((name) => name !== options.namespace).map((name) => `namespace ${name}`);
  if (known.some(isClusterWide)) shared.push('cluster-wide objects');
  for (const what of cluster.own ? shared.toSorted() : []) {
    const isCovered = (each: Known) =>
      what === (each.resource.namespaced ? `namespace ${each.namespace}` : 'cluster-wide objects');
    // By label, so that an object of the same name that was there before is spared.
    const paths = known
      .filter(isCovered)
      .flatMap(({ resource, namespace }) => [
        resource.path(namespace),
        ...(resource.namespaced ? madeBeside.map((other) => pathOf(namespace, other)) : []),
      ]);
    const own = [...new Set(paths)].map((path) => path + selecting(`${runLabel}=${runId}`));
    const turn = await acquireLock(api, what, runId, own, signal);
    defer(() => removeAll(cleaner, [turn, ...own]));
  }

  await Promise.all(
    [...names].map(async (name) => {
      const path = `/api/v1/namespaces/${name}`;
      const read = (from: Api) => from.get<V1Namespace>(path).catch(ignoring(404));
      const isGone = async (): Promise<boolean> => !(await read(cleaner));
      const found = name === options.namespace ? undefined : await read(api);
      if (found && !found.metadata?.labels?.[runLabel]) return awaitEarlierPods(api, name, signal);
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

function isClusterWide({ resource, manifest }: Known): boolean {
  const { kind, spec } = manifest.object as Service;
  return !resource.namespaced || (kind === 'Service' && (spec?.ports?.some(({ nodePort }) => nodePort) ?? false));
}

/** In a namespace that stays, such as `default`, the pods of the run before may still be ending. */
async function awaitEarlierPods(api: Api, namespace: string, signal: AbortSignal): Promise<void> {
  const areGone = async () =>
    !(await api.list<KubeObject>(pathOf(namespace, 'pods'))).some(({ metadata }) => metadata.deletionTimestamp);
  await poll(areGone, 120_000, signal, 200);
}
