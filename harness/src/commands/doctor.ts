import { availableParallelism } from 'node:os';
import { messageOf } from '../support/errors.ts';
import { stockImage } from '../support/images.ts';
import { runProgram, tryProgram } from '../support/process.ts';
import { warmName } from '../cluster/provision/cluster.ts';
import { dockerArchitecture } from '../cluster/provision/docker.ts';
import { kindBinary } from '../cluster/provision/kind-binary.ts';
import { kindNodes } from '../cluster/provision/kind.ts';

export interface Checkup {
  name: string;
  /** `optional` is something absent that only some runs need. */
  status: 'ok' | 'missing' | 'optional';
  detail: string;
}

const leastMemory = 2 * 2 ** 30;

async function checkup(name: string, look: () => Promise<string>, advice?: string): Promise<Checkup> {
  try {
    return { name, status: 'ok', detail: await look() };
  } catch (error) {
    return { name, status: advice ? 'optional' : 'missing', detail: advice ?? messageOf(error).replace(/\n.*/s, '') };
  }
}

async function docker(): Promise<string> {
  const architecture = await dockerArchitecture();
  const [version, memory] = (await runProgram('docker', ['info', '--format={{.ServerVersion}} {{.MemTotal}}'])).split(
    ' ',
  );
  const gibibytes = `${(Number(memory) / 2 ** 30).toFixed(1)} GiB`;
  if (Number(memory) < leastMemory) throw new Error(`Docker has ${gibibytes} of memory. Give it at least 2 GiB.`);
  return `${version}, ${architecture}, ${gibibytes}`;
}

async function kustomize(): Promise<string> {
  const own = await tryProgram('kustomize', ['version']);
  return own ?? (await runProgram('kubectl', ['version', '--client'])).split('\n').join(', ');
}

async function warm(): Promise<string> {
  const nodes = await kindNodes(warmName());
  if (nodes.length === 0) throw new Error();
  return nodes.map(({ name, running }) => `${name} ${running ? 'running' : 'stopped'}`).join(', ');
}

/** What this machine has and lacks. */
export function examine(): Promise<Checkup[]> {
  const image = (name: string): Promise<Checkup> =>
    checkup(
      name,
      () => runProgram('docker', ['image', 'inspect', name]).then(() => 'in Docker'),
      'The first run pulls it.',
    );
  return Promise.all([
    checkup('Node', () => Promise.resolve(`${process.versions.node}, ${availableParallelism()} cores`)),
    checkup('Docker', docker),
    checkup('kind', async () => runProgram(await kindBinary(), ['version'])),
    checkup(
      'helm',
      () => runProgram('helm', ['version', '--short']),
      'Only for charts: https://helm.sh/docs/intro/install/',
    ),
    checkup('kustomize', kustomize, 'Only for kustomize folders: install kubectl or kustomize.'),
    ...(['kind', 'node', 'nginx'] as const).map((key) => image(stockImage(key))),
    checkup('Warm cluster', warm, 'None. `no502 cluster up` keeps one, so that runs start at once.'),
  ]);
}
