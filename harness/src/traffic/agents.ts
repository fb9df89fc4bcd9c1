import { setTimeout as sleep } from 'node:timers/promises';
import type { V1ContainerStatus, V1Pod } from '@kubernetes/client-node';
import { gatewayPorts, plainGet } from '../../wire/plan.ts';
import { ApiError, ignoring, pathOf, type Api } from '../cluster/api/api.ts';
import { lastLines } from '../cluster/observe/inspect.ts';
import { messageOf, SetupError } from '../support/errors.ts';
import { poll } from '../support/poll.ts';
import type { Recording } from '../timeline/timeline.ts';
import { agentFiles, agentName, agentPod, type AgentOptions } from './agent-pod.ts';
import { askOne } from './agent.ts';
import { AgentLink } from './link.ts';

export interface AgentPlacement {
  api: Api;
  namespace: string;
  runId: string;
  /** What the agent's objects are named after. */
  agentId: string;
  /** One for each workload. */
  timelines: [Recording, ...Recording[]];
  /** Ends the connections. */
  lifetime: AbortSignal;
}

const startMs = 180_000;

/** What `startAgents` creates. */
export const agentPaths = (namespace: string, agentId: string, { count }: AgentOptions): string[] => [
  pathOf(namespace, 'configmaps', agentName(agentId)),
  ...Array.from({ length: count }, (_, index) => pathOf(namespace, 'pods', agentName(agentId, index))),
];

export async function startAgents(
  placement: AgentPlacement,
  options: AgentOptions,
  images: string[],
): Promise<AgentLink[]> {
  const { api, namespace, runId, agentId } = placement;
  await api.create(pathOf(namespace, 'configmaps'), await agentFiles(runId, agentId)).catch(ignoring(409));
  const start = async (index: number): Promise<AgentLink> => {
    const pod = agentPod(runId, index, options, images, agentId);
    await api.create(pathOf(namespace, 'pods'), pod).catch(ignoring(409)).catch(adviseOnRefusal);
    return connect(placement, agentName(agentId, index));
  };
  return Promise.all(Array.from({ length: options.count }, (_, index) => start(index)));
}

function adviseOnRefusal(error: unknown): never {
  if (!(error instanceof ApiError)) throw error;
  throw new SetupError(`The cluster refused the agent's pod: ${error.message}. Adapt it with --agent-patch FILE.`);
}

/** An init container that a webhook added is meant to end. */
export const endedContainer = ({ status }: V1Pod): V1ContainerStatus | undefined =>
  status?.containerStatuses?.find(({ state }) => state?.terminated) ??
  status?.initContainerStatuses?.find(({ state }) => state?.terminated?.exitCode);

async function connect({ api, namespace, timelines, lifetime }: AgentPlacement, name: string): Promise<AgentLink> {
  const [timeline] = timelines;
  async function isRunning(): Promise<boolean> {
    const pod = await api.get<V1Pod>(pathOf(namespace, 'pods', name)).catch(ignoring(404));
    if (!pod || pod.metadata?.deletionTimestamp) throw new SetupError(`The agent's pod ${name} was deleted.`);
    const ended = endedContainer(pod);
    if (!ended) return pod.status?.phase === 'Running';
    const { reason, exitCode, message = '' } = ended.state?.terminated ?? {};
    const lines = await lastLines(api, { namespace, pod: name, container: ended.name });
    const said = [message, ...lines.slice(-8).map(({ line }) => line.slice(0, 200))].join('\n').trim();
    throw new SetupError(`Container "${ended.name}" of the agent's pod ended with ${exitCode} (${reason}). ${said}`);
  }
  if (!(await poll(isRunning, startMs, lifetime, 150))) throw new SetupError(`The agent's pod ${name} did not start.`);

  const link = new AgentLink(timelines, lifetime);
  const dropped = async (silentMs: number): Promise<void> => {
    await isRunning();
    if (silentMs > 60_000) throw new SetupError(`The agent in ${name} has not answered for a minute.`);
  };
  link.keepConnected(api, namespace, name, dropped).catch((error: unknown) => {
    if (!lifetime.aborted)
      timeline.record('halt', { why: timeline.last('load') ? 'interrupted' : 'environment', reason: messageOf(error) });
  });
  for (let round = 0; round < 4; round++) await link.synchronize();
  void (async () => {
    for (;;) await sleep(1000, undefined, { signal: lifetime }).then(() => link.synchronize());
  })().catch(() => {});

  const gateway = { host: '127.0.0.1', port: gatewayPorts.http, tls: false };
  const answers = async (): Promise<boolean> =>
    (await askOne(link.agentFor(0), gateway, plainGet('/'), 1000)).status !== undefined;
  if (!(await poll(answers, 30_000, lifetime))) throw new SetupError(`The gateway in ${name} does not answer.`);
  return link;
}
