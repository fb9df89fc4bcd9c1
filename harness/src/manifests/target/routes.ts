import type { V1Ingress, V1IngressBackend } from '@kubernetes/client-node';
import { isRecord, valueAt } from '../fields.ts';
import { groupOf, ofKind, sameNamespace } from '../kinds.ts';
import type { LagPreset } from '../lag.ts';
import type { KubeObject, Manifest, Path, Service } from '../types.ts';

/** One way in from outside the cluster: a rule of an Ingress, a route or a VirtualService. */
export interface Route {
  via: KubeObject;
  service: string | undefined;
  port: number | string | undefined;
  host: string | undefined;
  /** Absent when it is a pattern, or is rewritten before it reaches the pod. */
  path: string | undefined;
}

interface HttpRoute {
  spec?: {
    hostnames?: string[];
    rules?: {
      matches?: { path?: { type?: string; value?: string } }[];
      filters?: { type?: string }[];
      backendRefs?: { kind?: string; name?: string; port?: number }[];
    }[];
  };
}

export const routesIn = (manifests: Manifest[]): Route[] => [
  ...ofKind<V1Ingress>(manifests, 'Ingress').flatMap(({ object }) => ingressRoutes(object)),
  ...ofKind<HttpRoute>(manifests, 'HTTPRoute').flatMap(({ object }) => gatewayRoutes(object)),
  ...manifests.flatMap(({ object }) => otherRoutes(object)),
];

export const routesTo = (routes: Route[], service: Service): Route[] =>
  routes.filter((route) => route.service === service.metadata.name && sameNamespace(route.via, service));

const literalPath = (path = ''): string | undefined => (/^\/[\w./~%:@-]*$/.test(path) ? path : undefined);
const literalHost = (host = ''): string | undefined => (/^[^*]+$/.test(host) ? host : undefined);

function ingressRoutes(via: KubeObject & V1Ingress): Route[] {
  const rewrites = Object.keys(via.metadata.annotations ?? {}).some((key) => key.endsWith('/rewrite-target'));
  const route = ({ service }: V1IngressBackend = {}, host?: string, path?: string): Route => ({
    via,
    service: service?.name,
    port: service?.port?.number ?? service?.port?.name,
    host: literalHost(host),
    path: rewrites ? undefined : literalPath(path),
  });
  return [
    ...(via.spec?.rules ?? []).flatMap(({ host, http }) =>
      (http?.paths ?? []).map(({ backend, path }) => route(backend, host, path)),
    ),
    route(via.spec?.defaultBackend),
  ];
}

function gatewayRoutes(via: KubeObject & HttpRoute): Route[] {
  const host = via.spec?.hostnames?.find(literalHost);
  return (via.spec?.rules ?? []).flatMap(({ matches, filters = [], backendRefs = [] }) => {
    const rewrites = filters.some(({ type }) => type === 'URLRewrite');
    const paths = (matches?.length ? matches : [{}]).map(({ path }) =>
      rewrites || path?.type === 'RegularExpression' ? undefined : literalPath(path?.value),
    );
    return backendRefs
      .filter(({ kind = 'Service' }) => kind === 'Service')
      .flatMap(({ name, port }) => paths.map((path) => ({ via, service: name, port, host, path })));
  });
}

const listAt = (holder: unknown, ...path: string[]): unknown[] => [valueAt(holder, path)].flat().filter(isRecord);
const textAt = (holder: unknown, ...path: Path): string | undefined => {
  const value = valueAt(holder, path);
  return typeof value === 'string' ? value : undefined;
};

/** Of these kinds, only which Service they lead to is read. */
function otherRoutes(via: KubeObject): Route[] {
  const backends: Record<string, () => (string | undefined)[]> = {
    'route.openshift.io/Route': () => listAt(via, 'spec', 'to').map((to) => textAt(to, 'name')),
    'gateway.networking.k8s.io/GRPCRoute': () =>
      listAt(via, 'spec', 'rules').flatMap((rule) => listAt(rule, 'backendRefs').map((ref) => textAt(ref, 'name'))),
    // With no gateway, it routes within the mesh.
    'networking.istio.io/VirtualService': () =>
      listAt(
        [valueAt(via, ['spec', 'gateways']) ?? []].flat().some((gateway) => gateway !== 'mesh') ? via : {},
        'spec',
        'http',
      )
        .flatMap((rule) => listAt(rule, 'route'))
        .map((route) => textAt(route, 'destination', 'host')?.split('.')[0]),
  };
  return (backends[`${groupOf(via)}/${via.kind}`]?.() ?? []).map((service) => ({
    via,
    service,
    port: undefined,
    host: undefined,
    path: undefined,
  }));
}

/** The slowest of the balancers that the Service and its routes point to. */
export function lagPresetOf(service: Service, routes: Route[]): LagPreset | undefined {
  const annotations = service.metadata.annotations ?? {};
  const ingresses = routes.map(({ via }) => via as KubeObject & V1Ingress);
  const classes = ingresses.map(
    ({ spec, metadata }) => spec?.ingressClassName ?? metadata.annotations?.['kubernetes.io/ingress.class'] ?? '',
  );
  const uses = (className: RegExp, prefix: string): boolean =>
    classes.some((name) => className.test(name)) ||
    ingresses.some(({ metadata }) => Object.keys(metadata.annotations ?? {}).some((key) => key.startsWith(prefix)));
  const aws = 'service.beta.kubernetes.io/aws-load-balancer';
  if (
    /^(nlb|external)/.test(annotations[`${aws}-type`] ?? '') ||
    `${aws}-nlb-target-type` in annotations ||
    service.spec?.loadBalancerClass?.endsWith('/nlb')
  ) {
    return 'aws-nlb';
  }
  if (uses(/^(gce|gke)\b/, 'networking.gke.io/') || 'cloud.google.com/neg' in annotations) return 'gke';
  if (uses(/\balb\b/, 'alb.ingress.kubernetes.io/')) return 'aws-alb';
  if (uses(/traefik/, 'traefik.ingress.kubernetes.io/')) return 'traefik';
  return uses(/nginx/, 'nginx.ingress.kubernetes.io/') ? 'ingress-nginx' : undefined;
}
