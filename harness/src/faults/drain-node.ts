import { evictAll } from './evict.ts';
import { oldestPod, workloadFault } from './fault.ts';

/** Cordons the node that has most of the workload's pods, and evicts them. Other pods on it are left alone. */
export const drainNode = workloadFault({}, () => ({
  name: 'node drain',
  nodes: 2,
  runs: 'in-turn',
  ownClusterOnly: true,
  async run(context) {
    const oldest = await oldestPod(context);
    const byNode = Map.groupBy(context.pods(), ({ state }) => state.node);
    const [[node, pods] = [oldest.state.node, [oldest]]] = [...byNode].toSorted(
      ([, one], [, other]) => other.length - one.length,
    );
    const cordon = async (unschedulable: boolean): Promise<void> => {
      await context.api.until(undefined).patch(`/api/v1/nodes/${node}`, { spec: { unschedulable } });
    };
    context.undo.defer(() => cordon(false));
    await cordon(true);
    await evictAll(context, pods);
    await context.settle();
    await cordon(false);
  },
}));
