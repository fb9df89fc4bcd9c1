import type { Shape } from './conform.ts';
import { knownKind } from '../kinds.ts';
import { podSpecPath } from '../pods.ts';
import type { KubeObject } from '../types.ts';

// Only the fields that no502 reads. The API server checks the rest.

const count = 'a whole number, 0 or more';
const share = 'a whole number or a percentage';
const port = 'a port number or name';
const flag = 'true or false';
const texts: Shape = { '*': 'text' };
const named: Shape = { name: 'text', optional: flag };
const metadata = { namespace: 'a name', labels: texts, annotations: texts } satisfies Shape;

const selector: Shape = {
  matchLabels: texts,
  matchExpressions: [{ 'key!': 'text', 'operator!': 'text', values: ['text'] }],
};

const action: Shape = {
  exec: { command: ['text'] },
  httpGet: { path: 'text', port, scheme: 'text', httpHeaders: [{ 'name!': 'text', value: 'text' }] },
  tcpSocket: { port },
  grpc: { port: 'a port number' },
  sleep: { seconds: count },
};

const container: Shape = {
  'name!': 'text',
  image: 'a name',
  command: ['text'],
  args: ['text'],
  restartPolicy: 'text',
  ports: [{ name: 'text', 'containerPort!': 'a port number', protocol: 'text' }],
  env: [{ 'name!': 'text', value: 'text', valueFrom: { secretKeyRef: named, configMapKeyRef: named } }],
  envFrom: [{ secretRef: named, configMapRef: named }],
  lifecycle: { preStop: action },
  readinessProbe: action,
  livenessProbe: action,
  startupProbe: action,
};

const podSpec: Shape = {
  terminationGracePeriodSeconds: count,
  serviceAccountName: 'text',
  serviceAccount: 'text',
  shareProcessNamespace: flag,
  containers: [container],
  initContainers: [container],
  volumes: [
    {
      name: 'text',
      secret: { secretName: 'text', optional: flag },
      configMap: named,
      persistentVolumeClaim: { claimName: 'text' },
      projected: { sources: [{ secret: named, configMap: named }] },
    },
  ],
};

export const templateShape: Shape = { metadata, spec: podSpec };

const strategy: Shape = { type: 'text', rollingUpdate: { maxSurge: share, maxUnavailable: share, partition: count } };

const workload: Shape = {
  replicas: count,
  minReadySeconds: count,
  paused: flag,
  selector,
  strategy,
  updateStrategy: strategy,
  template: { metadata },
  volumeClaimTemplates: [{ metadata: { name: 'text' } }],
};

const backend: Shape = { service: { name: 'text', port: { name: 'text', number: 'a port number' } } };
const scaleTargetRef: Shape = { kind: 'text', name: 'text' };

const specs = new Map<string, Shape>(
  Object.entries<Shape>({
    Deployment: workload,
    StatefulSet: workload,
    DaemonSet: workload,
    Service: {
      type: 'text',
      selector: texts,
      loadBalancerClass: 'text',
      publishNotReadyAddresses: flag,
      ports: [{ name: 'text', 'port!': 'a port number', targetPort: port, protocol: 'text', appProtocol: 'text' }],
    },
    Ingress: {
      ingressClassName: 'text',
      defaultBackend: backend,
      rules: [{ host: 'text', http: { paths: [{ path: 'text', backend }] } }],
    },
    PodDisruptionBudget: { selector, minAvailable: share, maxUnavailable: share },
    HorizontalPodAutoscaler: { scaleTargetRef, minReplicas: count, maxReplicas: count },
    ScaledObject: { scaleTargetRef, minReplicaCount: count, maxReplicaCount: count },
    HTTPRoute: {
      hostnames: ['text'],
      rules: [
        {
          matches: [{ path: { type: 'text', value: 'text' } }],
          filters: [{ type: 'text' }],
          backendRefs: [{ kind: 'text', name: 'text', namespace: 'text', port: 'a port number' }],
        },
      ],
    },
  }),
);

export const headerShape: Shape = {
  'apiVersion!': 'text',
  'kind!': 'text',
  'metadata!': { name: 'text', generateName: 'text', ...metadata },
};

/** What an object with a sound header must also fit. */
export function shapesOf(object: KubeObject): Shape[] {
  const spec = specs.get(knownKind(object) ?? '');
  const pod = podSpecPath(object)?.reduceRight<Shape>((inner, key) => ({ [key]: inner }), podSpec);
  return [spec && { spec }, pod].filter((shape) => shape !== undefined);
}
