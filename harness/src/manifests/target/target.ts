import { InputError } from '../../support/errors.ts';
import { narrow } from './choose.ts';
import { describeServing, metricsEndpoint } from './endpoints.ts';
import { entrancesOf, findEntrance, isForClients, mayBeHttp, type Choice, type Entrance } from './entrance.ts';
import { cite } from '../fields.ts';
import { isPatch, isWorkload, ofKind, titleOf } from '../kinds.ts';
import { listOf, workloadNamed } from './names.ts';
import { sortOtherPorts } from './other-ports.ts';
import { declaredPorts } from './ports.ts';
import { autoscalersIn, exclusiveClaim, fewestReplicas, scales } from './replicas.ts';
import { lagPresetOf, routesIn } from './routes.ts';
import { servicesByWorkload } from './selectors.ts';
import type { Manifest, Target, Workload } from '../types.ts';

/** The workload, Service and port that the flags name, or the obvious ones. */
export function findTarget(manifests: Manifest[], choice: Choice & { workload?: string } = {}): Target {
  const all = workloadsOf(manifests);
  const named = choice.workload === undefined ? all : [workloadNamed(choice.workload, all, '--workload')];
  return targetOf(mainWorkload(named, manifests, choice.service), manifests, choice);
}

/** The Deployments, StatefulSets and DaemonSets. There must be one. */
export function workloadsOf(manifests: Manifest[]): Manifest<Workload>[] {
  const workloads = manifests.filter(isWorkload);
  if (workloads.length === 0) throw new InputError(whyNoWorkload(manifests));
  return workloads;
}

function entrancesTo({ object }: Manifest<Workload>, manifests: Manifest[]): Entrance[] {
  const routes = routesIn(manifests);
  return (servicesByWorkload(manifests).get(object) ?? []).flatMap((service) => entrancesOf(object, service, routes));
}

const isFrontDoor = ({ routes, service }: Entrance): boolean =>
  routes.length > 0 || ['LoadBalancer', 'NodePort'].includes(service?.object.spec?.type ?? '');

/** All its ports for clients are those of a database, a cache or a broker. */
export function isDatastore(workload: Manifest<Workload>, manifests: Manifest[]): boolean {
  const served = entrancesTo(workload, manifests);
  const declared = declaredPorts(workload.object.spec.template.spec).map((podPort): Entrance => ({
    podPort,
    routes: [],
  }));
  const forClients = (served.length > 0 ? served : declared).filter(isForClients);
  return forClients.length > 0 && !forClients.some(mayBeHttp);
}

/** Those of the workloads where users' traffic enters, as far as the manifests tell. */
export function frontWorkloads(
  workloads: Manifest<Workload>[],
  manifests: Manifest[],
  service?: string,
): Manifest<Workload>[] {
  const entrances = new Map(workloads.map((workload) => [workload, entrancesTo(workload, manifests)]));
  const preferences: ((entrance: Entrance) => boolean)[] = [
    (entrance) => entrance.service?.object.metadata.name === service?.replace(/^(svc|services?)\//i, ''),
    ({ routes }) => routes.length > 0,
    (entrance) => isForClients(entrance) && mayBeHttp(entrance) && isFrontDoor(entrance),
    isForClients,
    mayBeHttp,
  ];
  return narrow(
    workloads,
    preferences.map((prefer) => (workload) => entrances.get(workload)?.some(prefer)),
  );
}

/** The one that a setting such as --port or --url is meant for. */
export function mainWorkload(
  workloads: Manifest<Workload>[],
  manifests: Manifest[],
  service?: string,
): Manifest<Workload> {
  const [main, ...others] = frontWorkloads(workloads, manifests, service);
  if (main && others.length === 0) return main;
  throw new InputError(
    `A setting such as --port, --url or --to-image is for one workload, and there are several. Choose one with --workload:${listOf(workloads, manifests.filter(isWorkload))}`,
  );
}

/** How to test one workload of the manifests. */
export function targetOf(workload: Manifest<Workload>, manifests: Manifest[], choice: Choice = {}): Target {
  const { object } = workload;
  const services = servicesByWorkload(manifests).get(object) ?? [];
  const entrance = findEntrance(object, services, routesIn(manifests), choice);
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
    ...sortOtherPorts(object, entrancesTo(workload, manifests), entrance, choice, metrics?.port),
    servesUsers: service !== undefined && entrance !== undefined && isForClients(entrance),
    metrics,
    lagPreset: service && lagPresetOf(service.object, entrance?.routes ?? []),
  };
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
