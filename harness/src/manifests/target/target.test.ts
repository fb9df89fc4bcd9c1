import { describe, expect, test } from 'vitest';
import { findTarget } from './target.ts';
import { manifestsOf, object, service, workload } from '../testing/objects.ts';

const target = (objects, choice?) => findTarget(manifestsOf(...objects), choice);
const probe = (path, more = {}) => ({ httpGet: { path, port: 'http', ...more } });

function ingress({ path = '/', annotations = {}, ...spec } = {}) {
  const paths = [{ path, backend: { service: { name: 'web', port: { number: 80 } } } }];
  return object(
    'networking.k8s.io/v1',
    'Ingress',
    'web',
    { rules: [{ host: 'shop.test', http: { paths } }], ...spec },
    { annotations },
  );
}

describe('the workload', () => {
  const api = [workload({ name: 'api' }), service({ name: 'api' })];
  const database = [workload({ name: 'db', kind: 'StatefulSet' }), service({ name: 'db', ports: [{ port: 5432 }] })];

  test.each([
    ['has a Service', [workload({ name: 'worker' })], {}, 'web'],
    ['is not a database', database, {}, 'web'],
    ['has an Ingress', [...api, ingress()], {}, 'web'],
    ['is named', api, { workload: 'api' }, 'api'],
    ['is named with its kind', database, { workload: 'sts/db' }, 'db'],
    ['is behind the named Service', api, { service: 'api' }, 'api'],
  ])('is the one that %s', (_, others, choice, name) => {
    expect(target([...others, workload(), service()], choice).workload.object.metadata.name).toBe(name);
  });

  test('is never guessed', () => {
    expect(() => target([workload(), service(), ...api])).toThrow(
      /--workload:\n  deployment\/web \(app.yaml:1\)\n  deployment\/api/,
    );
    expect(() => target(api, { workload: 'daemonset/api' })).toThrow(/is none of the workloads.*\n  deployment\/api/);
    expect(() => target([service()])).toThrow('no Deployment, StatefulSet or DaemonSet, only: Service');
    expect(() => target([object('apps/v1', 'Deployment', 'web')])).toThrow('kustomize patch');
  });

  test.each([
    [[workload()], 1],
    [[workload({ spec: { replicas: 0 } })], 0],
    [[workload({ kind: 'DaemonSet' })], undefined],
    [
      [
        workload(),
        object('autoscaling/v2', 'HorizontalPodAutoscaler', 'a', {
          scaleTargetRef: { kind: 'Deployment', name: 'web' },
          minReplicas: 4,
        }),
      ],
      4,
    ],
    [
      [
        workload({ spec: { replicas: 5 } }),
        object('keda.sh/v1alpha1', 'ScaledObject', 'a', { scaleTargetRef: { name: 'web' }, minReplicaCount: 0 }),
      ],
      1,
    ],
  ])('has its replicas: %#', (objects, replicas) => {
    expect(target(objects)).toMatchObject({ replicas, autoscalers: { length: objects.length - 1 } });
  });
});

describe('the Service and its port', () => {
  const metrics = { name: 'http-metrics', port: 9090 };
  const ports = [{ name: 'dns', port: 53, protocol: 'UDP' }, metrics, { name: 'main', port: 81, targetPort: 'http' }];

  test('pass over headless twins and metrics', () => {
    const others = [
      service({ name: 'peers', app: 'web', clusterIP: 'None' }),
      service({ name: 'm', app: 'web', ports: [metrics] }),
    ];
    expect(target([workload(), ...others, service({ ports })])).toMatchObject({
      service: { manifest: { object: { metadata: { name: 'web' } } }, port: 81, portName: 'main' },
      serving: { container: 'app', port: 8080 },
    });
  });

  test.each([
    [9090, 9090],
    ['http-metrics', 9090],
    ['8080', 81],
    ['http', 81],
  ])('follow --port %s', (port, expected) => {
    expect(target([workload(), service({ ports })], { port }).service.port).toBe(expected);
  });

  test('must exist', () => {
    expect(() => target([workload(), service()], { port: 5 })).toThrow('--port 5 is none of the ports');
    expect(() => target([workload(), service({ ports: [{ port: 80, targetPort: 'www' }] })])).toThrow(
      /app.yaml:\d+: .* named www/,
    );
  });

  test('are absent when no Service selects the pods', () => {
    const strangers = [
      service({ app: 'other' }),
      service({ name: 'b', selector: {} }),
      service({ name: 'c', app: 'web', metadata: { namespace: 'b' } }),
    ];
    expect(target([workload({ metadata: { namespace: 'a' } }), ...strangers])).toMatchObject({
      service: undefined,
      serving: { port: 8080 },
    });
  });

  test.each([
    [{}, {}, false, 'http'],
    [{ appProtocol: 'https' }, {}, true, 'http'],
    [{ appProtocol: 'kubernetes.io/h2c' }, {}, false, 'http2'],
    [{ name: 'grpc' }, { ports: [] }, false, 'grpc'],
    [{ name: 'grpc-web' }, { ports: [] }, false, 'http'],
    [{ name: 'https' }, {}, false, 'http'],
    [{}, { readinessProbe: probe('/', { scheme: 'HTTPS' }) }, true, 'http'],
    [{}, { ports: [], readinessProbe: { grpc: { port: 8080 } } }, false, 'grpc'],
  ])('speak what %j and %j say', (port, container, tls, protocol) => {
    const objects = [workload({ container }), service({ ports: [{ port: 80, targetPort: 8080, ...port }] })];
    expect(target(objects).serving).toMatchObject({ tls, protocol });
  });
});

describe('paths', () => {
  const web = workload({
    container: {
      readinessProbe: probe('/ready'),
      livenessProbe: probe('live'),
      startupProbe: probe('/up', { port: 9 }),
    },
  });
  const rules = [{ matches: [{ path: { value: '/cart' } }], backendRefs: [{ name: 'web', port: 80 }] }];

  test.each([
    [ingress({ path: '/shop' }), ['/shop']],
    [ingress({ path: '/ready' }), []],
    [ingress({ path: '/shop(/|$)(.*)' }), []],
    [ingress({ path: '/shop', annotations: { 'nginx.ingress.kubernetes.io/rewrite-target': '/' } }), []],
    [
      object('gateway.networking.k8s.io/v1', 'HTTPRoute', 'web', { hostnames: ['*.test', 'shop.test'], rules }),
      ['/cart'],
    ],
  ])('begin with a literal route and end with readiness: %#', (route, first) => {
    expect(target([web, service(), route])).toMatchObject({
      paths: [...first, '/', '/live', '/ready'],
      host: 'shop.test',
    });
  });

  test('for metrics come from annotations or a named port', () => {
    const annotations = { 'prometheus.io/port': '9000', 'prometheus.io/path': '/stats' };
    expect(target([workload({ annotations })]).metrics).toEqual({ port: 9000, path: '/stats', tls: false });
    const ports = [{ name: 'metrics', containerPort: 9100 }];
    expect(target([workload({ container: { ports } })]).metrics).toEqual({ port: 9100, path: '/metrics', tls: false });
    expect(target([web]).metrics).toBeUndefined();
  });
});

test.each([
  [{}, {}, undefined],
  [{ ingressClassName: 'nginx' }, {}, 'ingress-nginx'],
  [{ annotations: { 'kubernetes.io/ingress.class': 'alb' } }, {}, 'aws-alb'],
  [{}, { 'cloud.google.com/neg': '{"ingress": true}' }, 'gke'],
  [{ ingressClassName: 'nginx' }, { 'service.beta.kubernetes.io/aws-load-balancer-type': 'external' }, 'aws-nlb'],
])('the lag follows %j and %j', (fields, annotations, preset) => {
  expect(target([workload(), service({ metadata: { annotations } }), ingress(fields)]).lagPreset).toBe(preset);
});
