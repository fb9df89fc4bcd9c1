import type { KubernetesObject, V1ConfigMap, V1Namespace } from '@kubernetes/client-node';
import { runProgram } from '../../support/process.ts';
import { ignoring, pathOf, selecting, type Api } from '../api/api.ts';
import { restore, type LiveChanges } from '../live/restore.ts';
import { linesOf } from '../provision/docker.ts';
import { isAbandoned, isAlive, marked, runLabel } from '../api/owner.ts';
import type { Stored } from '../api/stored.ts';

/** What a run must take back: the API paths to delete, and its changes to a live workload. */
export interface Undo {
  remove?: string[];
  restore?: LiveChanges;
}

const wayBackMs = 120_000;

/** Deletes the last first, and goes on past one that fails. */
export async function removeAll(api: Api, paths: string[]): Promise<void> {
  await using stack = new AsyncDisposableStack();
  for (const path of paths) stack.defer(async () => void (await api.delete(path)));
}

/** Keeps an undo in the cluster, where `cleanup` finds it if this process is killed. Gives the note's own path. */
export async function saveUndo(api: Api, namespace: string, name: string, runId: string, undo: Undo): Promise<string> {
  const note = { metadata: marked({ name }, runId), data: { 'undo.json': JSON.stringify(undo) } };
  // It is there already if the reply to an earlier try was lost, or if it is a lock that another run holds.
  await api.create(pathOf(namespace, 'configmaps'), note).catch(ignoring(409));
  return pathOf(namespace, 'configmaps', name);
}

export async function followNote(api: Api, { metadata, data }: Stored<V1ConfigMap>): Promise<void> {
  const undo = JSON.parse(data?.['undo.json'] ?? '{}') as Undo;
  await removeAll(api, undo.remove ?? []);
  if (undo.restore) await restore(api, undo.restore, wayBackMs);
  await api.delete(pathOf(metadata.namespace, 'configmaps', metadata.name));
}

/** Removes what killed runs left in a cluster, or in one namespace of it, and names each thing. */
export async function removeLeftovers(api: Api, options: { namespace?: string; all?: boolean }): Promise<string[]> {
  const { namespace, all } = options;
  const find = async <T extends KubernetesObject>(resource: string): Promise<Stored<T>[]> => {
    const found = await api.list<Stored<T>>(
      `${namespace ? pathOf(namespace, resource) : `/api/v1/${resource}`}${selecting(runLabel)}`,
    );
    return found.filter(({ metadata }) => !metadata.deletionTimestamp && (all || isAbandoned(metadata)));
  };
  const notes = (await find<V1ConfigMap>('configmaps')).filter(({ data }) => data?.['undo.json']);
  const namespaces = namespace ? [] : await find<V1Namespace>('namespaces');
  {
    // One that fails does not keep the others from being tried.
    await using stack = new AsyncDisposableStack();
    for (const { metadata } of namespaces) stack.defer(() => removeNamespace(api, metadata.name));
    for (const note of notes.toReversed()) stack.defer(() => followNote(api, note));
  }
  return [
    ...new Set(
      notes.map(({ metadata }) => `what run ${metadata.labels?.[runLabel]} did in namespace ${metadata.namespace}`),
    ),
    ...namespaces.map(({ metadata }) => `namespace ${metadata.name}`),
  ];
}

/** Kubernetes finishes the deletion by itself. The pods are spared their hooks, which no longer protect anything. */
export async function removeNamespace(api: Api, name: string): Promise<void> {
  await api.delete(`/api/v1/namespaces/${name}`).catch(ignoring(409));
  await api.delete(pathOf(name, 'pods'), { gracePeriodSeconds: 1 });
}

/** Removes the temporary clusters and the preflight containers of killed runs, and names each. */
export async function removeAbandonedContainers(): Promise<string[]> {
  const isOrphan = (name: string): boolean =>
    /^no502-(run|preflight)-\d+-/.test(name) && !isAlive(Number(name.split('-')[2]));
  const names = linesOf(await runProgram('docker', ['ps', '--all', '--format={{.Names}}'])).filter(isOrphan);
  if (names.length > 0) await runProgram('docker', ['rm', '--force', '--volumes', ...names]);
  return names.map((name) => `container ${name}`);
}
