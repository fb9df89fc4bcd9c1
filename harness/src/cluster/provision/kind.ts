import { mkdtempDisposable, readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import { parseYaml } from '../../manifests/read/yaml.ts';
import { stockImage } from '../../support/images.ts';
import { packagePath } from '../../support/package.ts';
import { runProgram } from '../../support/process.ts';
import { linesOf } from './docker.ts';
import { kindBinary } from './kind-binary.ts';

export interface KindNode {
  cluster: string;
  name: string;
  running: boolean;
  ports: string;
}

/** no502 finds and fills the nodes through Docker, whichever provider the user's own clusters have. */
const env = { KIND_EXPERIMENTAL_PROVIDER: 'docker' };

const clusterLabel = 'io.x-k8s.kind.cluster';

export async function kindNodes(cluster?: string): Promise<KindNode[]> {
  const filter = `label=${clusterLabel}${cluster ? `=${cluster}` : ''}`;
  const format = `{{.Label "${clusterLabel}"}}\t{{.Names}}\t{{.State}}\t{{.Ports}}`;
  return linesOf(await runProgram('docker', ['ps', '--all', '--filter', filter, '--format', format])).map((line) => {
    const [cluster = '', name = '', state, ports = ''] = line.split('\t');
    return { cluster, name, running: state === 'running', ports };
  });
}

async function configFor(nodes: number): Promise<string> {
  const config = parseYaml(await readFile(packagePath('k8s/kind.yaml'), 'utf8'), 'kind.yaml')[0]!.value as {
    nodes: object[];
  };
  config.nodes.push(...Array.from({ length: nodes - 1 }, () => ({ role: 'worker' })));
  return JSON.stringify(config);
}

/** Creates a cluster, or leaves nothing. Its kubeconfig goes to a scratch file, never to the user's. */
export async function createKindCluster(name: string, nodes: number, signal: AbortSignal): Promise<void> {
  await using scratch = await mkdtempDisposable(join(tmpdir(), 'no502-'));
  const flags = ['--name', name, '--image', stockImage('kind'), '--kubeconfig', join(scratch.path, 'config')];
  const options = {
    input: await configFor(nodes),
    cancelSignal: signal,
    env,
  };
  try {
    await runProgram(await kindBinary(), ['create', 'cluster', '--config=-', ...flags], options);
  } catch (error) {
    // kind clears up after its own failures. Docker may still be making a node that it was asked for.
    if (signal.aborted) await sleep(1000).then(() => deleteKindCluster(name));
    throw error;
  }
}

export async function kubeconfigOf(name: string): Promise<string> {
  return runProgram(await kindBinary(), ['get', 'kubeconfig', '--name', name], { env });
}

/** The lines that kind itself waits for. */
const showsBoot = (log: string): boolean => /Reached target .*Multi-User System|detected cgroup v1/.test(log);

/** On cgroup v2, a `docker exec` before this can keep the node's kubelet from ever starting (kind#2409). */
export async function hasBooted(node: string): Promise<boolean> {
  return showsBoot((await execa('docker', ['logs', node], { all: true, reject: false })).all);
}

/** What `kind delete` does, less its edit of the user's kubeconfig. Says whether there was a cluster. */
export async function deleteKindCluster(name: string): Promise<boolean> {
  const nodes = (await kindNodes(name)).map((node) => node.name);
  if (nodes.length > 0) await runProgram('docker', ['rm', '--force', '--volumes', ...nodes]);
  return nodes.length > 0;
}

/** SIGKILL to a container's processes, as the kernel or a failing node would deal it. */
export async function killOnNode(node: string, containerId: string): Promise<void> {
  const id = containerId.replace(/^\w+:\/\//, '');
  await runProgram('docker', [
    'exec',
    node,
    'ctr',
    '--namespace=k8s.io',
    'tasks',
    'kill',
    '--all',
    '--signal=SIGKILL',
    id,
  ]);
}
