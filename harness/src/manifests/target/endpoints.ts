import type { V1Probe } from '@kubernetes/client-node';
import type { Entrance } from './entrance.ts';
import { declaredPorts, findPort, probeEndpoint, probesOf, rooted, type PodPort } from './ports.ts';
import type { HttpEndpoint, ServedPort, Service, Target, Workload } from '../types.ts';

/** How to talk to the port that takes the traffic, and what to ask it for. */
export function describeServing(workload: Workload, entrance: Entrance | undefined): ServedPort {
  const { spec } = workload.spec.template;
  const { service, servicePort, podPort, routes = [] } = entrance ?? {};
  const container =
    podPort?.container ?? spec.containers.find(({ readinessProbe }) => readinessProbe) ?? spec.containers[0];
  const endpoint = (probe?: V1Probe): HttpEndpoint | undefined => probeEndpoint(container, probe);
  const [readiness, liveness, startup] = [
    container.readinessProbe,
    container.livenessProbe,
    container.startupProbe,
  ].map(endpoint);
  const pathOf = (probed?: HttpEndpoint): string | undefined =>
    probed?.port === podPort?.port ? probed?.path : undefined;
  const others = [...routes.map(({ path }) => path), '/', pathOf(liveness), pathOf(startup)];
  const paths = [...others.filter((path) => path !== pathOf(readiness)), pathOf(readiness)];
  const probeHost = probesOf(container)
    .flatMap(({ httpGet }) => httpGet?.httpHeaders ?? [])
    .find(({ name }) => name.toLowerCase() === 'host');
  const probedHere = [readiness, liveness, startup].find((probed) => probed && probed.port === podPort?.port);
  return {
    service: service && servicePort && { manifest: service, port: servicePort.port, portName: servicePort.name },
    serving: entrance &&
      podPort && { container: container.name, port: podPort.port, ...protocolOf(entrance, podPort, probedHere) },
    paths: [...new Set(paths)].filter((path) => path !== undefined),
    host: (routes.find(({ path }) => path) ?? routes[0])?.host ?? probeHost?.value,
    readiness,
    liveness,
  };
}

function protocolOf(
  { service, servicePort, routes }: Entrance,
  { container, port, name }: PodPort,
  probed: HttpEndpoint | undefined,
): Pick<NonNullable<Target['serving']>, 'tls' | 'protocol'> {
  const annotations = [service?.object, ...routes.map(({ via }) => via)].flatMap((object) =>
    Object.entries(object?.metadata.annotations ?? {}),
  );
  const annotated = (key: RegExp): string | undefined => annotations.find(([each]) => key.test(each))?.[1];
  // The most telling first. A Service port named https often leads to a plain one, behind a balancer that ends TLS.
  const said = [
    servicePort?.appProtocol,
    annotated(/[/-]backend-protocol-version$/),
    annotated(/[/-]backend-protocol$|\/service\.serversscheme$/),
    name,
    servicePort?.name,
  ].map((word) => /\b(https?|http2|h2c?|grpcs?(?!-web)|wss?|tls|ssl)\b/.exec(word?.toLowerCase() ?? '')?.[1]);
  const word = said.find(Boolean) ?? '';
  const secure = /^(https|h2|grpcs|wss|tls|ssl)$/;
  const tls = probed?.tls ?? (word ? secure.test(word) || secure.test(said[2] ?? '') : [443, 8443].includes(port));
  const grpc = word.startsWith('grpc') || (!word && probesOf(container).some((probe) => probe.grpc?.port === port));
  return { tls, protocol: grpc ? 'grpc' : /^(http2|h2c?)$/.test(word) ? 'http2' : 'http' };
}

/** From the Prometheus annotations of the pods or their Services, or else a port named for metrics. */
export function metricsEndpoint(
  workload: Workload,
  services: Service[],
  servingPort?: number,
): HttpEndpoint | undefined {
  const { metadata, spec } = workload.spec.template;
  const annotations =
    [metadata, ...services.map((service) => service.metadata)]
      .map((each) => each?.annotations ?? {})
      .find((each) => each['prometheus.io/port'] ?? each['prometheus.io/scrape'] === 'true') ?? {};
  const written = annotations['prometheus.io/port'];
  const port =
    (written ? findPort(spec, Number(written) || written)?.port : undefined) ??
    declaredPorts(spec).find(({ name }) => /metrics|^prom/.test(name ?? ''))?.port ??
    (annotations['prometheus.io/scrape'] === 'true' ? servingPort : undefined);
  if (port === undefined) return undefined;
  return {
    port,
    path: rooted(annotations['prometheus.io/path'] ?? '/metrics'),
    tls: annotations['prometheus.io/scheme'] === 'https',
  };
}
