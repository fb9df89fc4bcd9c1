import type { Pod } from '../timeline/pods.ts';
import { evictAll } from './evict.ts';
import { oldestPod, workloadFault } from './fault.ts';

/** Cordons the node that has most of the workload's pods, and evicts them. Other pods on it are left alone. */
export const drainNode = workloadFault({}, () => ({
  name: 'node drain',
  nodes: 2,
  runs: 'in-turn',
  ownClusterOnly: true,
  async run(context) {
    let fullest = await oldestPod(context);
    const beside = ({ state }: Pod): Pod[] => context.pods().filter((pod) => pod.state.node === state.node);
    for (const pod of context.pods()) if (beside(pod).length > beside(fullest).length) fullest = pod;
    const [{ node }, pods] = [fullest.state, beside(fullest)];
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
