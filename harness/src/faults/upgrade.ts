import * as z from 'zod';
import { faultKind, type Fault } from './fault.ts';

/** Deploys the new version over the old, with everything that changed. It needs `target.from`. */
export const upgrade = faultKind(z.strictObject({}), () => ({
  name: 'upgrade',
  type: 'upgrade',
  runs: 'once',
  isGradual: true,
  isGraceful: true,
  run: ({ deploy }) => deploy('new'),
}));

/** Takes an upgrade back, as `helm rollback` does. */
export const downgrade = faultKind(z.strictObject({}), () => ({
  name: 'downgrade',
  type: 'downgrade',
  runs: 'once',
  isGradual: true,
  isGraceful: true,
  run: ({ deploy }) => deploy('old'),
}));

/** The faults, with the upgrade in place of their first rollout of everything. If they have none, it comes before them. */
export function upgrading(faults: Fault[]): Fault[] {
  if (faults.some(({ type }) => type === 'upgrade')) return faults;
  const index = faults.findIndex(({ type, workloads, endsOn }) => type === 'rollout' && !workloads && !endsOn);
  return faults.toSpliced(Math.max(0, index), index < 0 ? 0 : 1, upgrade());
}
