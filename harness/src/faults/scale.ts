import { InputError } from '../support/errors.ts';
import { countSchema, workloadFault } from './fault.ts';

/** Scales to `to` replicas, by default one fewer, and back. */
export const scale = workloadFault({ to: countSchema.optional() }, ({ to }) => ({
  name: 'scaling',
  isGraceful: true,
  async run({ workload, settle }) {
    const { replicas } = (await workload.read()).spec;
    if (replicas === undefined)
      throw new InputError(`A ${workload.kind} cannot be scaled. Take the fault "scale" out.`);
    await workload.patch({ spec: { replicas: to ?? (replicas > 1 ? replicas - 1 : 2) } });
    await settle();
    await workload.patch({ spec: { replicas } });
  },
}));
