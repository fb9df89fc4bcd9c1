import { workloadFault } from './fault.ts';
import { imageOption, release, toImage } from './rollout.ts';

/** Starts a rolling deploy, and takes it back as soon as the first old pod is on its way out. */
export const rollback = workloadFault(imageOption, ({ image }) => ({
  name: 'rollback',
  images: image ? [image] : [],
  isGraceful: true,
  async run(context) {
    const old = context.pods();
    const { template } = (await context.workload.read()).spec;
    await release(context, toImage(context, image));
    await context.until('the rollout to replace a pod', () => old.some((pod) => pod.deletion));
    await context.workload.setTemplate(template);
  },
}));
