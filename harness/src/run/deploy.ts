import type { V1Job, V1Pod } from '@kubernetes/client-node';
import { pathOf } from '../cluster/api/api.ts';
import { apply } from '../cluster/deploy/apply.ts';
import { basicPermissions, requirePermissions, type Permission } from '../cluster/deploy/permissions.ts';
import { isKnown, place, type Known, prepareNamespaces, type Placed } from '../cluster/deploy/namespaces.ts';
import { isWorkload, titleOf } from '../manifests/kinds.ts';
import { formatSeconds } from '../support/duration.ts';
import { SetupError } from '../support/errors.ts';
import { poll } from '../support/poll.ts';
import type { ApplicationContext } from './context.ts';
import { isLive } from './prepared.ts';

/** Makes room for the run, and arranges for its removal. Gives the function that creates the scenario's objects. */
export async function prepareDeployment(
  run: ApplicationContext,
  clusterGoesToo: boolean,
): Promise<() => Promise<void>> {
  const { prepared, cluster, api, runs, undo, signal } = run;
  const { runId, namespace, scenario, release } = prepared;
  const [{ workload, timeline }] = runs;
  const [dependencies, objects, later] = await Promise.all([
    place(api, prepared.dependencies, namespace),
    place(api, prepared.manifests, namespace),
    place(api, [...(release?.old ?? []), ...(release?.new ?? [])], namespace),
  ]);
  const placed = [...dependencies, ...objects, ...later];

  if (!cluster.own) {
    const allowing = (verb: string, some: Placed[]): Permission[] =>
      some.flatMap(({ resource }): Permission[] =>
        resource ? [`${verb} ${resource.name}${resource.group && `.${resource.group}`}`] : [],
      );
    const creating = [
      ...allowing('create', placed),
      ...['get', 'patch', 'delete'].flatMap((verb) => allowing(verb, later)),
    ];
    const own: Permission[] = [
      'create namespaces',
      'get namespaces',
      'delete namespaces',
      'get serviceaccounts',
      'deletecollection pods',
      ...runs.map((each): Permission => `patch ${each.workload.kind.toLowerCase()}s.apps`),
    ];
    const faults = scenario.faults.flatMap(({ permissions = [] }) => permissions);
    await requirePermissions(
      cluster,
      namespace,
      isLive(scenario) ? faults : [...basicPermissions, ...own, ...creating, ...faults],
    );
  }
  const options = { runId, namespace, clusterGoesToo, undo, signal };
  if (!isLive(scenario)) await prepareNamespaces({ ...cluster, api }, placed, options);

  return async () => {
    const { live, patch, replicas } = scenario.target;
    if (live && patch) await workload.patch(patch);
    if (live && replicas) await workload.patch({ spec: { replicas } });
    const skipped = await apply(api, dependencies, options);
    if (dependencies.length > 0) run.report('waiting for the dependencies');
    await Promise.all(dependencies.filter(isKnown).map((each) => awaitDependency(run, each)));
    skipped.push(...(await apply(api, objects, options)));
    const needed = skipped.find(({ object }) =>
      runs.some((each) => object.kind === each.workload.kind && object.metadata.name === each.workload.name),
    );
    if (needed)
      throw new SetupError(
        `This cluster has no ${needed.object.kind} in ${needed.object.apiVersion}. Use apps/v1 in ${needed.file}.`,
      );
    if (skipped.length === 0) return;
    timeline.record('note', {
      text: `Skipped, since the cluster lacks their kinds: ${skipped.map(({ object }) => titleOf(object)).join(', ')}.`,
    });
  };
}

interface Replicated {
  spec: { replicas?: number };
  status?: { readyReplicas?: number; numberReady?: number; desiredNumberScheduled?: number };
}

async function awaitDependency(
  { api, prepared, signal }: ApplicationContext,
  { manifest, resource, namespace }: Known,
): Promise<void> {
  const { kind, metadata } = manifest.object;
  const path = `${resource.path(namespace)}/${metadata.name}`;
  const isReady = async (): Promise<boolean> => {
    if (kind === 'Job') return Boolean((await api.get<V1Job>(path)).status?.succeeded);
    if (kind === 'Pod') {
      const { status } = await api.get<V1Pod>(pathOf(namespace, 'pods', metadata.name));
      return status?.phase === 'Succeeded' || Boolean(status?.containerStatuses?.every(({ ready }) => ready));
    }
    if (!isWorkload(manifest)) return true;
    const { spec, status = {} } = await api.get<Replicated>(path);
    return (status.readyReplicas ?? status.numberReady ?? 0) >= (spec.replicas ?? (status.desiredNumberScheduled || 1));
  };
  const { readyTimeout } = prepared.scenario;
  if (await poll(isReady, readyTimeout, signal, 100)) return;
  throw new SetupError(
    `The dependency ${titleOf(manifest.object)} (${manifest.file}) was not ready within ${formatSeconds(readyTimeout)}.`,
  );
}
