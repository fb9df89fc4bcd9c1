import { pathOf } from '../cluster/api/api.ts';
import type { Pod } from '../timeline/pods.ts';
import { countSchema, workloadFault, type FaultContext } from './fault.ts';

export async function remove({ api, workload, until }: FaultContext, pod: Pod, options?: object): Promise<void> {
  await api.delete(pathOf(workload.namespace, 'pods', pod.state.name), options);
  await until(`the deletion of ${pod.state.name}`, () => pod.deletion !== undefined || pod.goneAt !== undefined);
}

const isOld = ({ state }: Pod): number => Number(state.version === 'old');

/** Deletes the oldest pod, or several at once. After a release, its own pods come first. */
export const deletePod = workloadFault({ count: countSchema.default(1) }, ({ count }) => ({
  name: count === 1 ? 'deletion' : `deletion of ${count} pods`,
  type: count === 1 ? 'deletePod' : undefined,
  isGraceful: true,
  async run(context) {
    await Promise.all(
      context
        .pods()
        .toSorted((one, other) => isOld(one) - isOld(other))
        .slice(0, count)
        .map((pod) => remove(context, pod)),
    );
  },
}));
