import { readFile } from 'node:fs/promises';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import type { V1ConfigMap, V1Container, V1Pod } from '@kubernetes/client-node';
import { marked } from '../cluster/api/owner.ts';
import { applyPatch } from '../manifests/edit/patch.ts';
import { stockImage } from '../support/images.ts';
import { packagePath } from '../support/package.ts';

export interface AgentOptions {
  count: number;
  labels: Record<string, string>;
  /** In place of the stock Node image. */
  image?: string;
  /** A strategic merge patch for its pod. */
  patch?: object;
}

export const agentImages = ({ image }: AgentOptions): [node: string, nginx: string] => [
  image ?? stockImage('node'),
  stockImage('nginx'),
];

export const agentLabel = { 'no502.dev/agent': 'true' };

export const agentName = (agentId: string, index?: number): string =>
  `no502-agent-${agentId}${index === undefined ? '' : `-${index}`}`;

/** The agent's code travels in a ConfigMap, so that stock images do and nothing has to be pushed to a registry. */
export async function agentFiles(runId: string, agentId: string): Promise<V1ConfigMap> {
  const code = await promisify(gzip)(await readFile(packagePath('dist/agent.mjs')), { level: 1 });
  return {
    metadata: marked({ name: agentName(agentId) }, runId),
    immutable: true,
    data: { 'nginx.conf': await readFile(packagePath('k8s/gateway.conf'), 'utf8') },
    binaryData: { 'agent.mjs.gz': code.toString('base64') },
  };
}

/** Nearly all that the agent allocates dies young, and a small young generation keeps its memory flat. */
export const nodeFlags = ['--max-semi-space-size=4'];

const unpackAndRun = `fs.writeFileSync('/tmp/agent.mjs', zlib.gunzipSync(fs.readFileSync('/no502/agent.mjs.gz'))); import('/tmp/agent.mjs')`;

/** It passes the `restricted` Pod Security level, and holds no credentials. */
export function agentPod(
  runId: string,
  index: number,
  options: AgentOptions,
  [nodeImage = '', nginxImage = '']: string[],
  agentId = runId,
): V1Pod {
  const container = (name: string, image: string, command: string[], cpu: string, memory: string): V1Container => ({
    name,
    image,
    command,
    imagePullPolicy: 'IfNotPresent',
    resources: { requests: { cpu, memory: '64Mi' }, limits: { memory } },
    securityContext: { allowPrivilegeEscalation: false, readOnlyRootFilesystem: true, capabilities: { drop: ['ALL'] } },
    volumeMounts: [
      { name: 'files', mountPath: '/no502' },
      { name: 'scratch', mountPath: '/tmp' },
    ],
  });
  const pod: V1Pod = {
    metadata: {
      // A mesh's proxy would retry and hide what the agent is there to see.
      labels: {
        ...agentLabel,
        'app.kubernetes.io/name': 'no502-agent',
        'sidecar.istio.io/inject': 'false',
        ...options.labels,
      },
      annotations: { 'linkerd.io/inject': 'disabled' },
    },
    spec: {
      restartPolicy: 'Never',
      terminationGracePeriodSeconds: 1,
      automountServiceAccountToken: false,
      enableServiceLinks: false,
      securityContext: { runAsNonRoot: true, runAsUser: 65_532, seccompProfile: { type: 'RuntimeDefault' } },
      containers: [
        container('agent', nodeImage, ['node', ...nodeFlags, '-e', unpackAndRun], '60m', '1Gi'),
        container('gateway', nginxImage, ['nginx', '-e', 'stderr', '-c', '/no502/nginx.conf'], '10m', '256Mi'),
      ],
      volumes: [
        { name: 'files', configMap: { name: agentName(agentId) } },
        { name: 'scratch', emptyDir: {} },
      ],
    },
  };
  const { metadata, spec } = applyPatch(pod, options.patch ?? {});
  return { metadata: marked({ ...metadata, name: agentName(agentId, index) }, runId), spec };
}
