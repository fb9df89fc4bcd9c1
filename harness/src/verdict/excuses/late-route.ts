import { isViaIngress, keepsConnections } from '../../../wire/routes.ts';
import { routedUntil } from '../../analysis/lag.ts';
import { foundNoEndpoint, wasTurnedAway } from '../../analysis/turned-away.ts';
import type { Excuse } from './excuse.ts';

/** Past the lag, only a late route opens a connection to a pod. The user's own ingress is never late: its lag is real. */
export const lateRoute: Excuse<'late-route'> = {
  id: 'late-route',
  effect: 'inconclusive',
  because: 'because the harness or the cluster was running late, and sent to a pod past the lag',
  covers:
    (analysis) =>
    ({ failure, shutdown }) =>
      shutdown !== undefined &&
      !isViaIngress(failure) &&
      !foundNoEndpoint(failure, analysis) &&
      failure.at > routedUntil(failure.route, shutdown, analysis) &&
      (wasTurnedAway(failure, shutdown) || (failure.error === 'cut' && !keepsConnections(failure))),
};
