import type { V1Pod } from '@kubernetes/client-node';
import { pathOf } from '../cluster/api/api.ts';
import { killOnNode } from '../cluster/provision/kind.ts';
import { statusesOf } from '../cluster/observe/pod-state.ts';
import { remove } from './delete-pod.ts';
import { oldestPod, workloadFault } from './fault.ts';

/** Kills the oldest pod with no warning. The kill is expected, and the requests that it costs are counted apart. */
export const forceKill = workloadFault({}, () => ({
  name: 'forced kill',
  async run(context) {
    const { api, workload, timeline, kindNodes, container } = context;
    const pod = await oldestPod(context);
    const { name, node = '' } = pod.state;
    timeline.record('intendedDisruption', { what: 'kill', pod: pod.id });
    if (kindNodes.includes(node)) {
      const statuses = statusesOf(await api.get<V1Pod>(pathOf(workload.namespace, 'pods', name)));
      await killOnNode(node, statuses.find((status) => status.name === container)!.containerID!);
    } else
      timeline.record('note', {
        text: 'The node is out of reach, so the forced kill was a deletion with a grace period of 1 s.',
      });
    await remove(context, pod, { gracePeriodSeconds: 1 });
  },
}));
