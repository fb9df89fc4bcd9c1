import * as z from 'zod';
import { restartStamp } from '../cluster/live/edits.ts';
import { rollsByItself } from '../workloads/index.ts';
import { remove } from './delete-pod.ts';
import { workloadFault, type Fault, type FaultContext } from './fault.ts';

/** Changes the pod template as `kubectl rollout restart` does, along with any `changes` to the serving container. */
export async function release({ workload, container }: FaultContext, changes: object): Promise<void> {
  const { spec } = (await workload.read()).spec.template;
  const list = spec.containers.some(({ name }) => name === container) ? 'containers' : 'initContainers';
  const annotations = { [restartStamp]: new Date().toISOString() };
  await workload.patch({
    spec: { template: { metadata: { annotations }, spec: { [list]: [{ name: container, ...changes }] } } },
  });
}

export const imageOption = { image: z.string().min(1).optional() };

export const toImage = (context: FaultContext, image: string | undefined): object =>
  image && context.takesImage(image) ? { image: context.imageName(image) } : {};

/** A rolling deploy: to a new image, or else a restart. */
export const rollout = workloadFault(imageOption, ({ image }) => ({
  name: 'rollout',
  type: 'rollout',
  endsOn: image,
  isGradual: true,
  isGraceful: true,
  images: image ? [image] : [],
  async run(context) {
    const old = context.pods();
    await release(context, toImage(context, image));
    if (rollsByItself(await context.workload.read())) return;
    // No controller replaces these pods, so do what their operator would.
    for (const pod of old) {
      await remove(context, pod);
      await context.settle();
    }
  },
}));

/** The faults, with their first rollout going to `image`. If they have none, one comes before them. */
export function rollingTo(image: string, faults: Fault[]): Fault[] {
  const index = faults.findIndex(({ type }) => type === 'rollout');
  return faults.toSpliced(
    Math.max(0, index),
    index < 0 ? 0 : 1,
    rollout({ image, workload: faults[index]?.workloads }),
  );
}
