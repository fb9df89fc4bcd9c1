import type { V1ConfigMap, V1Namespace } from '@kubernetes/client-node';
import type { KubeObject } from '../../manifests/types.ts';
import { runProgram } from '../../support/process.ts';
import { ignoring, pathOf, selecting, type Api } from '../api/api.ts';
import { linesOf } from '../provision/docker.ts';
import { isAbandoned, isAlive, marked, runLabel } from '../api/owner.ts';

/** One step that puts something back: a deletion, or with `patch` a JSON patch. */
export interface Undo {
  path: string;
  patch?: object[];
}

/** Carries out steps, newest first, and goes on past one that fails. */
export async function undoAll(api: Api, steps: Undo[]): Promise<void> {
  await using stack = new AsyncDisposableStack();
  for (const { path, patch } of steps) {
    stack.defer(
      async () => void (await (patch ? api.patch(path, patch, 'json').catch(ignoring(404)) : api.delete(path))),
    );
  }
}

/** Keeps undo steps in the cluster, where `cleanup` finds them if this process is killed. Gives the note's own path. */
export async function saveUndo(
  api: Api,
  namespace: string,
  name: string,
  runId: string,
  steps: Undo[],
): Promise<string> {
  const note = { metadata: marked({ name }, runId), data: { undo: JSON.stringify(steps) } };
  await api.create(pathOf(namespace, 'configmaps'), note);
  return pathOf(namespace, 'configmaps', name);
}

export async function followNote(api: Api, { metadata, data }: V1ConfigMap): Promise<void> {
  const own = { path: pathOf(metadata!.namespace!, 'configmaps', metadata!.name) };
  await undoAll(api, [own, ...(JSON.parse(data?.undo ?? '[]') as Undo[])]);
}

/** Removes what killed runs left in a cluster, or in one namespace of it, and names each thing. */
export async function removeLeftovers(api: Api, options: { namespace?: string; all?: boolean }): Promise<string[]> {
  const { namespace, all } = options;
  const find = async <T extends { metadata?: object }>(resource: string): Promise<(T & KubeObject)[]> => {
    const found = await api.list<T & KubeObject>(
      `${namespace ? pathOf(namespace, resource) : `/api/v1/${resource}`}${selecting(runLabel)}`,
    );
    return found.filter(({ metadata }) => !metadata.deletionTimestamp && (all || isAbandoned(metadata)));
  };
  const notes = (await find<V1ConfigMap>('configmaps')).filter(({ data }) => data?.undo);
  const namespaces = namespace ? [] : await find<V1Namespace>('namespaces');
  for (const note of notes) await followNote(api, note);
  for (const { metadata } of namespaces) await removeNamespace(api, metadata.name);
  return [
    ...notes.map(({ metadata }) => `what run ${metadata.labels![runLabel]} did in namespace ${metadata.namespace}`),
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
