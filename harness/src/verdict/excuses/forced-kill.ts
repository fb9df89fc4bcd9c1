import { routedUntil } from '../../analysis/lag.ts';
import { tolerances } from '../../analysis/tolerances.ts';
import type { Excuse } from './excuse.ts';

/** A killed pod costs what was in flight, and what the routes send to it until they have caught up. */
export const forcedKill: Excuse<'forced-kill'> = {
  id: 'forced-kill',
  effect: 'none',
  because: 'on a pod that the scenario killed',
  covers:
    (analysis) =>
    ({ failure, shutdown }) =>
      shutdown?.killedOnPurpose === true &&
      failure.at <= Math.max(routedUntil(failure.route, shutdown, analysis), shutdown.exitAt) + tolerances.kubeProxyMs,
};
