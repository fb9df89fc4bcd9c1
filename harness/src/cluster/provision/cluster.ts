import { setTimeout as sleep } from 'node:timers/promises';
import type { V1Node } from '@kubernetes/client-node';
import { SetupError } from '../../support/errors.ts';
import { poll } from '../../support/poll.ts';
import { Api, ignoring, kubernetes, pathOf } from '../api/api.ts';
import { loadContext } from '../api/kubeconfig.ts';
import { suspectDocker } from './docker.ts';
import { loadImages, type Image } from './images.ts';
import { createKindCluster, deleteKindCluster, hasBooted, kindNodes, kubeconfigOf } from './kind.ts';
import { newRunId } from '../api/owner.ts';

export interface Cluster {
  name: string;
  api: Api;
  /** no502 made it, so a run may do anything there. */
  own: boolean;
  /** Its nodes, if they are kind's containers in this machine's Docker. */
  nodes: string[];
}

/** The cluster that `cluster up` keeps and runs share. */
export const warmName = (): string => process.env.NO502_CLUSTER || 'no502';

/** The name holds the process id, so that `cleanup` can tell a cluster whose run was killed. */
export const temporaryName = (): string => `no502-run-${process.pid}-${newRunId()}`;

async function connect(name: string, nodes: string[], signal: AbortSignal): Promise<Cluster> {
  // A `cluster up` in another shell may not have got that far yet.
  const read = async (triesLeft: number): Promise<string> =>
    kubeconfigOf(name).catch(async (error: unknown) => {
      if (triesLeft === 0) throw error;
      await sleep(1000, undefined, { signal });
      return read(triesLeft - 1);
    });
  const [text, { KubeConfig }] = await Promise.all([read(20), kubernetes()]);
  const config = new KubeConfig();
  config.loadFromString(text);
  const api = new Api(config, signal);
  const isReady = async (): Promise<boolean> => {
    const found = await api.list<V1Node>('/api/v1/nodes');
    const starting = found.some(({ spec }) => spec?.taints?.some(({ key }) => key === 'node.kubernetes.io/not-ready'));
    return found.length === nodes.length && !starting && (await hasServiceAccount(api, 'default'));
  };
  if (!(await poll(isReady, 120_000, signal)))
    throw new SetupError(`The nodes of cluster ${name} did not become ready.`);
  return { name, api, own: true, nodes };
}

/** No pod can be made in a namespace until it has this. */
export const hasServiceAccount = async (api: Api, namespace: string): Promise<boolean> =>
  (await api.get(pathOf(namespace, 'serviceaccounts', 'default')).catch(ignoring(404))) !== undefined;

export async function warmCluster(signal: AbortSignal): Promise<Cluster | undefined> {
  const name = warmName();
  const nodes = await kindNodes(name).catch(suspectDocker);
  if (nodes.length === 0) return undefined;
  if (!nodes.every(({ running }) => running)) {
    throw new SetupError(`The warm cluster ${name} is stopped. Remove it with \`no502 cluster down\`.`);
  }
  return connect(
    name,
    nodes.map((node) => node.name),
    signal,
  );
}

/** With no CPU request, kube-proxy starves on a busy machine, and keeps sending to pods that are long gone. */
const kubeProxyShare = {
  spec: { template: { spec: { containers: [{ name: 'kube-proxy', resources: { requests: { cpu: '100m' } } }] } } },
};

/** Creates a cluster and copies `images` to it while it boots. If that fails or is interrupted, nothing is left. */
export async function createCluster(
  name: string,
  count: number,
  images: Image[],
  signal: AbortSignal,
): Promise<Cluster> {
  const created = new AbortController();
  const creating = createKindCluster(name, count, signal).finally(() => created.abort());
  const running = async (): Promise<string[]> =>
    (await kindNodes(name)).filter((node) => node.running).map((node) => node.name);
  const loading = (async () => {
    await poll(async () => created.signal.aborted || (await running()).length === count, Infinity, signal, 300);
    const load = async (node: string): Promise<void> => {
      await poll(async () => created.signal.aborted || (await hasBooted(node)), Infinity, signal, 200);
      await loadImages(node, images, false, signal);
    };
    await Promise.all((await running()).map(load));
  })();
  const [, loaded] = await Promise.allSettled([creating, loading]);
  await creating;
  try {
    if (loaded.status === 'rejected') throw loaded.reason;
    const cluster = await connect(name, await running(), signal);
    await cluster.api.patch('/apis/apps/v1/namespaces/kube-system/daemonsets/kube-proxy', kubeProxyShare);
    // kind keeps workloads off the control plane when there are workers. Here every node counts.
    if (count > 1) await cluster.api.patch(`/api/v1/nodes/${name}-control-plane`, { spec: { taints: null } });
    return cluster;
  } catch (error) {
    await deleteKindCluster(name);
    throw error;
  }
}

/** A context of the user's kubeconfig, which is read and never written. */
export async function contextCluster(name: string, signal: AbortSignal): Promise<Cluster> {
  const config = await loadContext(name);
  await new Api(config, signal, 3000).get('/version');
  const { host } = new URL(config.getCurrentCluster()!.server);
  const local = host.startsWith('127.0.0.1:') ? await kindNodes().catch(() => []) : [];
  const kind = local.find(({ ports }) => ports.includes(`${host}->`))?.cluster;
  const nodes = local.filter(({ cluster }) => cluster === kind).map((node) => node.name);
  return { name, api: new Api(config, signal), own: false, nodes };
}
