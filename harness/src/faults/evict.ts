import { ignoring, pathOf } from '../cluster/api/api.ts';
import type { Pod } from '../timeline/pods.ts';
import { countSchema, workloadFault, type FaultContext } from './fault.ts';

/** Asks for each eviction until the disruption budget allows it, as `kubectl drain` does. */
export async function evictAll({ api, workload, timeline, until }: FaultContext, pods: Pod[]): Promise<void> {
  for (const pod of pods) {
    const { name } = pod.state;
    const eviction = { apiVersion: 'policy/v1', kind: 'Eviction', metadata: { name } };
    let refusal: unknown;
    let nextTryAt = 0;
    await until(`the eviction of ${name}, which a disruption budget forbids`, () => {
      if (refusal) throw refusal;
      if (!pod.deletion && timeline.now() >= nextTryAt) {
        nextTryAt = timeline.now() + 250;
        api
          .create(`${pathOf(workload.namespace, 'pods', name)}/eviction`, eviction)
          .catch(ignoring(404, 429))
          .catch((error: unknown) => (refusal = error));
      }
      return pod.deletion !== undefined;
    });
  }
}

/** Evicts the oldest pods, as fast as their disruption budget allows. */
export const evict = workloadFault({ count: countSchema.default(1) }, ({ count }) => ({
  name: 'eviction',
  isGraceful: true,
  permissions: ['create pods/eviction'],
  run: (context) => evictAll(context, context.pods().slice(0, count)),
}));
