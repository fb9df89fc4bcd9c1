import { podsOnLostNodes } from '../../analysis/lost-node.ts';
import { latencyPercentile } from '../../analysis/requests.ts';
import { staleEndpoints } from '../../analysis/stale-endpoints.ts';
import { lostNodeAdvice } from '../excuses/lost-node.ts';
import { namesOf, type Obligation } from './obligation.ts';

/** The recording is whole, and holds what the scenario's limits and ledger are to be judged on. */
export const evidence: Obligation = ({ timeline, workload, settings, shutdowns }) => {
  const { shutdownMs, headroomMs, p99Ms } = settings.limits;
  const lost = podsOnLostNodes({ timeline }).map((pod) => ({ pod }));
  const stale = staleEndpoints({ timeline }).map((pod) => ({ pod }));
  return [
    lost.length > 0 && { reason: `The node of ${namesOf(lost)} stopped being ready.`, advice: lostNodeAdvice },
    stale.length > 0 && {
      reason: `The cluster stopped updating the Service, which still listed ${namesOf(stale)} long after it had gone.`,
      advice: 'Run again when the control plane is healthy.',
    },
    !timeline.last('end') && 'The timeline stops before the end of the run.',
    (!workload || timeline.pods.all().length === 0) && 'No pod of the workload was seen.',
    (shutdownMs ?? headroomMs) !== undefined &&
      shutdowns.every(({ killedOnPurpose }) => killedOnPurpose) &&
      'No shutdown was seen, so the limit on it was not tried.',
    p99Ms !== undefined &&
      latencyPercentile(timeline, 0.99) === undefined &&
      'No latency was measured, so the limit on it was not tried.',
    timeline.last('ledger')?.acknowledged === 0 && 'The ledger has no acknowledged write.',
    ...new Set(timeline.all('gap').map(({ reason }) => reason)),
  ];
};
