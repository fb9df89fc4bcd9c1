import * as z from 'zod';
import { workloadPath } from '../cluster/api/workload.ts';
import type { Workload } from '../manifests/types.ts';
import { durationSchema, faultKind } from './fault.ts';

const options = z.strictObject({
  dependency: z.string().regex(/^((deployment|statefulset)\/)?[a-z0-9.-]+$/, 'expected a name, or statefulset/NAME'),
  hold: durationSchema.prefault('5s'),
});

/** Takes a dependency away until no pod is ready, holds it so, and brings it back. Requests may fail meanwhile. */
export const outage = faultKind(options, ({ dependency, hold: holdMs }) => ({
  name: `outage of ${dependency}`,
  type: 'outage',
  ownClusterOnly: true,
  async run({ api, workload, timeline, pods, until, hold }) {
    const [name = dependency, kind = 'deployment'] = dependency.split('/').toReversed();
    const path = workloadPath(workload.namespace, kind, name);
    const { replicas } = (await api.get<Workload>(path)).spec;
    timeline.record('intendedDisruption', { what: 'dependency' });
    await api.patch(path, { spec: { replicas: 0 } });
    await until(`readiness to follow the loss of ${dependency}`, () => pods().length === 0);
    await hold(holdMs);
    await api.patch(path, { spec: { replicas } });
  },
}));
