import type { V1Container, V1PodSpec, V1Probe, V1ServicePort } from '@kubernetes/client-node';
import { runningContainers } from '../pods.ts';
import type { HttpEndpoint, PodSpec } from '../types.ts';

export interface PodPort {
  container: V1Container;
  port: number;
  name?: string;
}

export const isTcp = ({ protocol = 'TCP' }: { protocol?: string }): boolean => protocol === 'TCP';

export const declaredPorts = (spec: V1PodSpec): PodPort[] =>
  runningContainers(spec).flatMap((container) =>
    (container.ports ?? []).filter(isTcp).map(({ containerPort, name }) => ({ container, port: containerPort, name })),
  );

export const probesOf = ({ readinessProbe, livenessProbe, startupProbe }: V1Container): V1Probe[] =>
  [readinessProbe, livenessProbe, startupProbe].filter((probe) => probe !== undefined);

export const probePort = ({ httpGet, tcpSocket, grpc }: V1Probe): number | string | undefined =>
  (httpGet ?? tcpSocket ?? grpc)?.port;

export const targetPortOf = ({ targetPort, port }: V1ServicePort): number | string => targetPort || port;

/** Who listens on a port. A number need not be declared: then it is whoever is probed there, or else the likeliest. */
export function findPort(spec: PodSpec, port: number | string): PodPort | undefined {
  const declared = declaredPorts(spec).find((each) => each.port === port || each.name === port);
  if (declared || typeof port === 'string') return declared;
  const container =
    runningContainers(spec).find((each) => probesOf(each).some((probe) => probePort(probe) === port)) ??
    spec.containers.find(({ ports }) => !ports?.length) ??
    spec.containers[0];
  return { container, port };
}

/** Whether a name says that the port or the Service is for operators, and not for clients. */
export const isAuxiliary = (name = ''): boolean =>
  /(^|-)(metrics?|prom(etheus)?|exporter|telemetry|monitor(ing)?|stats|admin|management|mgmt|actuator|debug|pprof|jmx|webhook|healthz?|probes?)(-|$)/.test(
    name,
  );

/** The usual names and numbers of the ports of databases, caches and brokers. */
export const isDatastorePort = (port: number | undefined, names: string[]): boolean =>
  names.some((name) => /postgres|mysql|maria|redis|valkey|memcache|mongo|kafka|amqp|nats|^db$/.test(name)) ||
  [3306, 4222, 5432, 5672, 6379, 9092, 11_211, 27_017].includes(port ?? 0);

export function probeEndpoint(container: V1Container, probe?: V1Probe): HttpEndpoint | undefined {
  if (!probe?.httpGet) return undefined;
  const { port: written, path = '', scheme } = probe.httpGet;
  // A probe's named port is looked up in its own container.
  const port = findPort({ containers: [container] }, written)?.port;
  return port === undefined ? undefined : { port, path: rooted(path), tls: scheme === 'HTTPS' };
}

export const rooted = (path: string): string => (path.startsWith('/') ? path : `/${path}`);
