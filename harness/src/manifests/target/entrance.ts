import type { V1ServicePort } from '@kubernetes/client-node';
import { InputError } from '../../support/errors.ts';
import { choose } from './choose.ts';
import { cite } from '../fields.ts';
import { isHeadless, titleOf } from '../kinds.ts';
import {
  declaredPorts,
  findPort,
  isAuxiliary,
  isDatastorePort,
  isTcp,
  probePort,
  probesOf,
  targetPortOf,
  type PodPort,
} from './ports.ts';
import { routesTo, type Route } from './routes.ts';
import type { Manifest, Service, Workload } from '../types.ts';

/** Where traffic enters a workload. */
export interface Entrance {
  service?: Manifest<Service>;
  servicePort?: V1ServicePort;
  /** Absent when the Service names a port that no container has. */
  podPort?: PodPort;
  routes: Route[];
}

export interface Choice {
  service?: string;
  /** A Service port's number or name, or a container port's. */
  port?: string | number;
}

export const portNames = ({ servicePort, podPort }: Entrance): string[] =>
  [servicePort?.appProtocol, servicePort?.name, podPort?.name].filter((name) => name !== undefined);

const isServicePort = ({ servicePort }: Entrance, given: string): boolean =>
  given === servicePort?.name || given === String(servicePort?.port);

const hasPort = (entrance: Entrance, given: string): boolean =>
  isServicePort(entrance, given) || given === entrance.podPort?.name || given === String(entrance.podPort?.port);

export const isForClients = (entrance: Entrance): boolean => !portNames(entrance).some(isAuxiliary);

export const mayBeHttp = (entrance: Entrance): boolean => !isDatastorePort(entrance.podPort?.port, portNames(entrance));

const looksLikeHttp = (entrance: Entrance): boolean =>
  portNames(entrance).some((name) => /^(https?|web|api)(-|$)/i.test(name)) ||
  [80, 443, 8080].includes(entrance.servicePort?.port ?? 0) ||
  isProbed(entrance);

const isProbed = ({ podPort }: Entrance): boolean =>
  podPort !== undefined &&
  probesOf(podPort.container).some((probe) => probe.httpGet && [podPort.port, podPort.name].includes(probePort(probe)));

/** Each TCP port of a Service, followed to the pod and back to the routes. */
export function entrancesOf(workload: Workload, service: Manifest<Service>, routes: Route[]): Entrance[] {
  return (service.object.spec?.ports ?? []).filter(isTcp).map((servicePort) => ({
    service,
    servicePort,
    podPort: findPort(workload.spec.template.spec, targetPortOf(servicePort)),
    routes: routesTo(routes, service.object).filter(({ port }) =>
      [undefined, servicePort.port, servicePort.name].includes(port),
    ),
  }));
}

/** `services` are those that select the workload. */
export function findEntrance(
  workload: Workload,
  services: Manifest<Service>[],
  routes: Route[],
  choice: Choice,
): Entrance | undefined {
  const port = choice.port === undefined ? undefined : String(choice.port);
  const through = (service: Manifest<Service>): Entrance[] => entrancesOf(workload, service, routes);
  const service = choose({
    flag: '--service',
    among: `Services with a TCP port that select ${titleOf(workload)}`,
    candidates: services.filter((each) => through(each).length > 0),
    label: (each) => `${each.object.metadata.name} (${cite(each)})`,
    given: choice.service,
    matches: ({ object }, given) => object.metadata.name === given.replace(/^(svc|services?)\//i, ''),
    preferences: [
      (each) => port !== undefined && through(each).some((entrance) => hasPort(entrance, port)),
      (each) => through(each).some(isForClients),
      (each) => !isHeadless(each),
      (each) => through(each).some((entrance) => entrance.routes.length > 0),
      ({ object }) => !isAuxiliary(object.metadata.name),
    ],
    // The ports of the others are tested too.
    takesFirst: true,
  });
  const entrance = choosePort(workload, service ? through(service) : directEntrances(workload, port), port);
  if (service && entrance?.servicePort && !entrance.podPort) {
    const index = service.object.spec?.ports?.indexOf(entrance.servicePort) ?? 0;
    throw new InputError(
      `${cite(service, ['spec', 'ports', index, 'targetPort'])}: no container of ${titleOf(workload)} has a port ` +
        `named ${targetPortOf(entrance.servicePort)}, so ${titleOf(service.object)} would have no endpoints.`,
    );
  }
  return entrance;
}

function directEntrances(workload: Workload, port: string | undefined): Entrance[] {
  const { spec } = workload.spec.template;
  const ports =
    /^[1-9]\d*$/.test(port ?? '') && Number(port) < 65_536 ? [findPort(spec, Number(port))] : declaredPorts(spec);
  return ports.map((podPort) => ({ podPort, routes: [] }));
}

function choosePort(workload: Workload, candidates: Entrance[], given: string | undefined): Entrance | undefined {
  const preferences = [
    (entrance: Entrance) => given !== undefined && isServicePort(entrance, given),
    (entrance: Entrance) => entrance.routes.length > 0,
    isForClients,
    mayBeHttp,
    looksLikeHttp,
    (entrance: Entrance) => portNames(entrance).includes('http') || entrance.servicePort?.port === 80,
    isProbed,
  ];
  const service = candidates[0]?.service;
  return choose({
    flag: '--port',
    among: `ports of ${titleOf(service?.object ?? workload)}`,
    candidates,
    label: ({ servicePort, podPort }) => {
      const { port, name } = servicePort ?? podPort!;
      return name ? `${port} (${name})` : String(port);
    },
    given,
    matches: hasPort,
    preferences,
    // The others are tested too.
    takesFirst: given === undefined,
  });
}
