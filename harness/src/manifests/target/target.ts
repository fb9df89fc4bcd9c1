import { InputError } from '../../support/errors.ts';
import { choose } from './choose.ts';
import { describeServing, metricsEndpoint } from './endpoints.ts';
import { entrancesOf, findEntrance, isForClients, mayBeHttp, type Choice, type Entrance } from './entrance.ts';
import { cite } from '../fields.ts';
import { isPatch, isWorkload, kindNamed, ofKind, titleOf } from '../kinds.ts';
import { sortOtherPorts } from './other-ports.ts';
import { autoscalersIn, exclusiveClaim, fewestReplicas, scales } from './replicas.ts';
import { lagPresetOf, routesIn, type Route } from './routes.ts';
import { servicesByWorkload } from './selectors.ts';
import type { Manifest, Service, Target, Workload } from '../types.ts';

/** What a run tests: the workload, Service and port that the flags name, or the obvious ones. */
export function findTarget(manifests: Manifest[], choice: Choice = {}): Target {
  const routes = routesIn(manifests);
  const selecting = servicesByWorkload(manifests);
  const workload = findWorkload(manifests, selecting, routes, choice);
  const { object } = workload;
  const services = selecting.get(object)!;
  const entrance = findEntrance(object, services, routes, choice);
  const { service, podPort } = entrance ?? {};
  const autoscalers = autoscalersIn(manifests).filter((autoscaler) => scales(autoscaler.object, object));
  const metrics = metricsEndpoint(
    object,
    services.map((each) => each.object),
    podPort?.port,
  );
  return {
    workload,
    replicas: fewestReplicas(object, autoscalers[0]?.object),
    autoscalers,
    exclusiveClaim: exclusiveClaim(object, ofKind(manifests, 'PersistentVolumeClaim')),
    ...describeServing(object, entrance),
    ...sortOtherPorts(
      object,
      services.flatMap((each) => entrancesOf(object, each, routes)),
      entrance,
      choice,
      metrics?.port,
    ),
    servesUsers: service !== undefined && entrance !== undefined && isForClients(entrance),
    metrics,
    lagPreset: service && lagPresetOf(service.object, entrance?.routes ?? []),
  };
}

function findWorkload(
  manifests: Manifest[],
  selecting: Map<Workload, Manifest<Service>[]>,
  routes: Route[],
  choice: Choice,
): Manifest<Workload> {
  const candidates = manifests.filter(isWorkload);
  if (candidates.length === 0) throw new InputError(whyNoWorkload(manifests));
  const namespaced = new Set(candidates.map((manifest) => manifest.object.metadata.namespace)).size > 1;
  const entered =
    (prefer: (entrance: Entrance) => boolean) =>
    ({ object }: Manifest<Workload>) =>
      selecting.get(object)!.some((service) => entrancesOf(object, service, routes).some(prefer));
  return choose({
    flag: '--workload',
    among: 'workloads in the manifests',
    candidates,
    label: (manifest) => {
      const { kind, metadata } = manifest.object;
      const prefix = namespaced && metadata.namespace ? `${metadata.namespace}/` : '';
      return `${prefix}${kind.toLowerCase()}/${metadata.name} (${cite(manifest)})`;
    },
    given: choice.workload,
    matches: (manifest, given) => isNamed(manifest.object, given),
    preferences: [
      entered(({ service }) => service?.object.metadata.name === choice.service),
      entered((entrance) => entrance.routes.length > 0),
      entered(isForClients),
      entered(mayBeHttp),
    ],
  })!;
}

function isNamed({ kind, metadata }: Workload, given: string): boolean {
  const [name, type, namespace = metadata.namespace] = given.split('/').reverse();
  return name === metadata.name && namespace === metadata.namespace && (type === undefined || kindNamed(type) === kind);
}

function whyNoWorkload(manifests: Manifest[]): string {
  const patch = manifests.find(isPatch);
  if (patch) {
    return (
      `${cite(patch)}: ${titleOf(patch.object)} has no selector or no image, so it cannot run. ` +
      'If it is a kustomize patch, name the folder of its kustomization.'
    );
  }
  const kinds = [...new Set(manifests.map(({ object }) => object.kind))].join(', ');
  return `The manifests hold no Deployment, StatefulSet or DaemonSet${kinds && `, only: ${kinds}`}.`;
}
