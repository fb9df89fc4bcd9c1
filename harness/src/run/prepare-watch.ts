import { newRunId } from '../cluster/api/owner.ts';
import type { StoredPod } from '../cluster/api/stored.ts';
import { requirePermissions } from '../cluster/deploy/permissions.ts';
import { isReady } from '../cluster/observe/pod-state.ts';
import { isService } from '../manifests/kinds.ts';
import { manifestOf } from '../manifests/read/objects.ts';
import { targetOf } from '../manifests/target/target.ts';
import type { Manifest } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import { InputError } from '../support/errors.ts';
import { agentImages } from '../traffic/agent-pod.ts';
import { assign } from './assign.ts';
import type { ClusterPool } from './cluster-pool.ts';
import { imageNamer } from './fit.ts';
import { list, liveNamespace } from './live.ts';
import { lagNotes, prepareLoad } from './prepare-load.ts';
import type { PreparedScenario, PreparedWorkload } from './prepared.ts';
import { SecretKeeper } from './redact.ts';
import { refuseAgentLabels } from './refusals.ts';
import { inScenario } from './secrets.ts';
import { watchPermissions } from './watch-slot.ts';
import { asWorkload, selects } from './watched-service.ts';

/** For each Service, on all routes together. It may be production. */
const gentleRate = 30;

/** Reads the live Services that a scenario watches, and a pod of each. */
export async function prepareWatch(scenario: ParsedScenario, clusters: ClusterPool): Promise<PreparedScenario> {
  const { cluster, namespace } = await liveNamespace(scenario.target, clusters);
  await requirePermissions(cluster, namespace, watchPermissions);
  const read = async (apiVersion: string, kind: string): Promise<Manifest[]> =>
    (await list(cluster.api, namespace, apiVersion, kind)).map((object) =>
      manifestOf(object, `${kind.toLowerCase()}/${object.metadata.name}`),
    );
  const [services, ingresses, pods] = await Promise.all([
    read('v1', 'Service'),
    read('networking.k8s.io/v1', 'Ingress'),
    read('v1', 'Pod'),
  ]);

  const watched = [...new Set(scenario.target.watch.map((given) => given.replace(/^(svc|services?)\//i, '')))].map(
    (name) => {
      const service = services.filter(isService).find(({ object }) => object.metadata.name === name);
      if (!service) {
        const known = services.map(({ file }) => file).join(', ') || 'none';
        throw new InputError(
          `There is no service/${name} in namespace ${namespace} of context ${cluster.name}. It has: ${known}.`,
        );
      }
      const ready = pods
        .map(({ object }) => object as StoredPod)
        .filter((pod) => selects(service.object, pod) && isReady(pod) && !pod.metadata?.deletionTimestamp);
      if (!ready[0]) throw new InputError(`service/${name} selects no ready pod, so there is nothing to keep load on.`);
      return { service, workload: asWorkload(ready[0], name, ready.length) };
    },
  );
  const standIns = watched.map(({ workload }) => workload);
  const written = [...watched.flatMap(({ service, workload }) => [service, workload]), ...ingresses];
  const assignmentOf = assign(scenario, standIns, written);
  const { swapped, imageName } = imageNamer(scenario, [], clusters);
  const common = { runId: newRunId(), namespace, imageName, secrets: new SecretKeeper(inScenario(scenario)) };
  await refuseAgentLabels(scenario, [], namespace, clusters);

  const workloads = await Promise.all(
    watched.map(async ({ service, workload }): Promise<PreparedWorkload> => {
      const assignment = assignmentOf(workload);
      const { port, https } = assignment.scenario.target;
      const target = targetOf(workload, [workload, service, ...ingresses], { port });
      if (!target.service || !target.serving) throw new InputError(`${service.file} has no TCP port.`);
      target.serving.tls = https ?? target.serving.tls;
      const load = await prepareLoad(assignment, target, watched.length);
      const { name } = service.object.metadata;
      const own = {
        name: watched.length === 1 ? (scenario.name ?? name) : name,
        label: service.file,
        shortName: name,
        scenario: assignment.scenario,
      };
      return {
        ...common,
        ...load,
        ...own,
        rate: load.rate ?? gentleRate,
        target,
        initial: target,
        takes: [],
        calls: [],
        notes: lagNotes(load),
      };
    }),
  );
  return {
    ...common,
    name: scenario.name ?? workloads.map(({ name }) => name).join(', '),
    scenario,
    workloads: workloads as PreparedScenario['workloads'],
    leftOut: [],
    written,
    manifests: [],
    dependencies: [],
    images: agentImages(scenario.agents).map(swapped),
  };
}
