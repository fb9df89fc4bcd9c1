import type { V1Container, V1PersistentVolumeClaim } from '@kubernetes/client-node';
import { placeOf } from '../manifests/fields.ts';
import { groupOf, isService, ofKind } from '../manifests/kinds.ts';
import { containerPath } from '../manifests/pods.ts';
import { autoscalersIn, exclusiveClaim, fewestReplicas, scales } from '../manifests/target/replicas.ts';
import { lagPresetOf, routesIn, routesTo } from '../manifests/target/routes.ts';
import { selectedBy, serviceSelector } from '../manifests/target/selectors.ts';
import { lagPresets } from '../manifests/lag.ts';
import type { Manifest, Path, Place, Service, Workload } from '../manifests/types.ts';
import type { Policy } from '../policy/standard.ts';
import { entrancesTo, isDatastore, servingContainers } from './serving.ts';
import { strayServicesOf } from './stray-services.ts';
import type { DisruptionBudget, Scope, Subject } from './types.ts';

/** `lagMs` stands in for the lag that the manifests imply. */
export function subjectsOf(
  workloads: Manifest<Workload>[],
  manifests: Manifest[],
  lagMs: number | undefined,
  policy: Policy,
): Subject[] {
  const objects = workloads.map(({ object }) => object);
  const routes = routesIn(manifests);
  const routesByService = Map.groupBy(routes, ({ service }) => service);
  const allServices = distinctServices(manifests, new Set(routesByService.keys()));
  const servicesOf = selectedBy(objects, allServices, serviceSelector);
  const straysOf = strayServicesOf(allServices, servicesOf);
  const autoscalers = Map.groupBy(autoscalersIn(manifests), ({ object }) => object.spec?.scaleTargetRef?.name);
  const claims = ofKind<V1PersistentVolumeClaim>(manifests, 'PersistentVolumeClaim');
  const budgets = ofKind<DisruptionBudget>(manifests, 'PodDisruptionBudget');
  const budgetsOf = selectedBy(objects, budgets, ({ spec }) => spec?.selector);
  const tallies = new Map(budgets.map((manifest) => [manifest, { manifest, pods: 0 }]));

  return workloads.map((manifest) => {
    const { object } = manifest;
    const autoscaler = autoscalers.get(object.metadata.name)?.find((each) => scales(each.object, object));
    const replicas = hasReplicas(object) ? fewestReplicas(object, autoscaler?.object) : undefined;
    const covering = budgetsOf.get(object)?.flatMap((budget) => tallies.get(budget) ?? []) ?? [];
    for (const tally of covering) tally.pods += replicas ?? 0;

    const [services, strayServices] = [servicesOf.get(object) ?? [], straysOf.get(object) ?? []];
    // A Service that was meant for it still shows how it is used.
    const meant = [...services, ...strayServices.flatMap(({ service, isMeant }) => (isMeant ? service : []))];
    const ownRoutes = meant.flatMap((service) => routesByService.get(service.object.metadata.name) ?? []);
    const shown = allServices.length > 0 ? meant : undefined;
    const entrances = entrancesTo(object, shown, ownRoutes);
    const serving = servingContainers(object, shown, entrances);
    const presets = meant.flatMap((service) => lagPresetOf(service.object, routesTo(ownRoutes, service.object)) ?? []);
    const scope: Scope = !isLongRunning(object, services)
      ? 'pod'
      : serving.size === 0
        ? 'long-running'
        : isDatastore(serving.keys(), entrances)
          ? 'traffic'
          : 'stateless';
    return {
      manifest,
      scope,
      pod: object.spec.template.spec,
      serving,
      services,
      strayServices,
      lagMs: lagMs ?? Math.max(0, ...presets.map((preset) => lagPresets[preset] * 1000)),
      policy,
      autoscaler,
      replicas,
      exclusiveClaim: exclusiveClaim(object, claims),
      budgets: covering,
    };
  });
}

const hasReplicas = ({ kind, spec }: Workload): boolean =>
  spec.replicas !== undefined ||
  /^(Deployment(Config)?|StatefulSet|ReplicaSet|ReplicationController|Rollout)$/.test(kind);

/** A Job ends by itself. Knative writes its pods' hook and grace period, and refuses a manifest that does. */
function isLongRunning(object: Workload, services: unknown[]): boolean {
  const { restartPolicy = 'Always' } = object.spec.template.spec;
  if (object.kind.endsWith('Job') || restartPolicy !== 'Always' || groupOf(object) === 'serving.knative.dev')
    return false;
  return (object.kind as string) !== 'Pod' || services.length > 0;
}

/** Services that differ only in name say nothing new, and each would be followed into every pod that it selects. */
function distinctServices(manifests: Manifest[], routed: Set<string | undefined>): Manifest<Service>[] {
  const gist = ({ metadata: { name, namespace, annotations }, spec }: Service): string =>
    JSON.stringify([routed.has(name) && name, namespace, annotations, spec]);
  return [...new Map(manifests.filter(isService).map((service) => [gist(service.object), service])).values()];
}

export const inPod = ({ manifest }: Subject, ...path: Path): Place =>
  placeOf(manifest, ['spec', 'template', 'spec', ...path]);

export const inContainer = (subject: Subject, container: V1Container, ...path: Path): Place =>
  inPod(subject, ...containerPath(subject.pod, container), ...path);
