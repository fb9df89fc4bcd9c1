import { createCluster, warmCluster, warmName } from '../cluster/provision/cluster.ts';
import { fetchImages } from '../cluster/provision/images.ts';
import { agentImages } from '../traffic/agent-pod.ts';
import { InputError } from '../support/errors.ts';

/** Starts the cluster that runs share, with the agent's images. Says whether it had to. */
export async function warmUpCluster(nodes: number, signal: AbortSignal): Promise<boolean> {
  const found = await warmCluster(signal);
  if (found && found.nodes.length < nodes) {
    throw new InputError(
      `The warm cluster has fewer than ${nodes} nodes. Remove it first with \`no502 cluster down\`.`,
    );
  }
  if (!found)
    await createCluster(warmName(), nodes, await fetchImages(agentImages({ count: 1, labels: {} }), signal), signal);
  return !found;
}
