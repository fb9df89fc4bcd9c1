import { isViaIngress } from '../../wire/routes.ts';
import type { Pod } from '../timeline/pods.ts';
import type { Facts, Failed } from './facts.ts';
import { observedAt } from './observations.ts';
import { stoppedAtOn } from './shutdowns.ts';

export const isRefusal = ({ error }: Failed): boolean => error === 'refused' || error === 'unreachable';

/** A real ingress tells no more than its status. */
export const isIngressError = (failure: Failed): boolean =>
  isViaIngress(failure) && [502, 503, 504].includes(failure.status ?? 0);

const isIngressTimeout = (failure: Failed): boolean => isViaIngress(failure) && failure.error === 'timeout';

/** Finds the pod behind a failure. Through the Service or an ingress the client cannot see it, so it is inferred. */
export function podFinder(facts: Facts, failures: Failed[]): (failure: Failed) => Pod | undefined {
  const { timeline, shutdowns } = facts;
  const pods = timeline.pods.all();
  const keyOf = (failure: Failed, shift = 0): string =>
    `${isRefusal(failure) ? 'refused' : failure.error} ${Math.floor((failure.at + failure.ms * Number(!isRefusal(failure))) / 250) + shift}`;
  const alike = new Map<string, string>();
  for (const failure of failures) if (failure.pod) alike.set(keyOf(failure), failure.pod);

  // While pods that are up time out too, a timeout through the ingress may be one of theirs.
  const livePodsTimeOut = failures.some(
    ({ pod, error, at }) => pod && error === 'timeout' && at < (timeline.pods.get(pod)?.deletion?.earliest ?? Infinity),
  );

  function infer(failure: Failed): Pod | undefined {
    const { at, ms, error } = failure;
    const neighbour = [0, -1, 1].map((shift) => alike.get(keyOf(failure, shift))).find(Boolean);
    if (neighbour) return timeline.pods.get(neighbour);
    if (isIngressTimeout(failure) && !livePodsTimeOut) {
      const gone = shutdowns.findLast((shutdown) => (stoppedAtOn(shutdown, failure.port) ?? Infinity) <= at + 100);
      if (gone) return gone.pod;
    }
    if (isRefusal(failure) || isIngressError(failure)) {
      const unopened = pods.find(
        (pod) => !pod.deletion && (pod.listedAt ?? Infinity) <= at && observedAt(pod, 'port', at) === 'refused',
      );
      const closed = shutdowns.findLast(
        (shutdown) =>
          (stoppedAtOn(shutdown, failure.port) ?? Infinity) <= at + (error === 'unreachable' ? 0 : ms) + 100,
      );
      if (unopened ?? closed) return unopened ?? closed?.pod;
    }
    const ending = shutdowns.filter(({ pod, exitAt }) => pod.deletion.earliest - 100 <= at + ms && at <= exitAt + 500);
    return (ending.findLast(({ main }) => main.signalAt - 100 <= at + ms) ?? ending.at(-1))?.pod;
  }

  const inferred = new Map<string, Pod | undefined>();
  return (failure) => {
    if (failure.pod) return timeline.pods.get(failure.pod);
    const key = `${failure.route} ${failure.port} ${failure.error} ${Math.floor(failure.at / 20)} ${Math.floor(failure.ms / 20)}`;
    if (!inferred.has(key)) inferred.set(key, infer(failure));
    return inferred.get(key);
  };
}
