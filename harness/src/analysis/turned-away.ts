import { keepsConnections } from '../../wire/routes.ts';
import { within, type Facts, type Failed } from './facts.ts';
import { isIngressError, isRefusal } from './infer-pod.ts';
import { stoppedAtOn, type Shutdown } from './shutdowns.ts';
import { tolerances } from './tolerances.ts';

/** The pod answered, and the answer was wrong. */
export const isWrongAnswer = ({ error }: Failed): boolean => error === 'status' || error === 'body';

/** A stopping pod never took the request. A new connection that a closing listener had not yet taken up is reset. */
export function wasTurnedAway(failure: Failed, shutdown: Shutdown): boolean {
  const sentAfterPortClosed = failure.at >= (stoppedAtOn(shutdown, failure.port) ?? Infinity) - tolerances.portPollMs;
  return (
    isRefusal(failure) ||
    isIngressError(failure) ||
    (sentAfterPortClosed && !keepsConnections(failure) && !isWrongAnswer(failure))
  );
}

/** A real ingress may go on for this long with an empty list. */
const ingressRecoveryMs = 30_000;

/** The Service had no ready pod to send it to, or to send it to again. */
export function foundNoEndpoint(failure: Failed, { spansWithNoEndpoint, workload }: Facts): boolean {
  if (failure.error === 'no-endpoint' || (failure.retry === 'not-sent' && workload?.hasService)) return true;
  if (failure.pod) return false;
  if (isIngressError(failure)) return within(spansWithNoEndpoint, failure.at, ingressRecoveryMs);
  return isRefusal(failure) && within(spansWithNoEndpoint, failure.at, tolerances.kubeProxyMs);
}
