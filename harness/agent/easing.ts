import type { Endpoint, Plan } from '../wire/plan.ts';
import type { EndpointHistory } from './endpoints.ts';
import { isConnectOverdue } from './protocols/dial.ts';
import type { Recorder } from './recorder.ts';
import type { Admits } from './routes/route.ts';

/** A pod that is behind still gets one probe in this many, so that the run is never blind to it. */
const easedShare = 10;
/** With fewer in flight, a pod is merely asked seldom. */
const leastQueue = 16;

/**
 * Keeps a rate that no502 chose from driving a slow pod into timeouts. It spares only a ready pod that has fallen far
 * behind: probes to the others go on, and so do those to a pod that is stopping, whose failures are the evidence.
 */
export function easing({ easeAfterMs }: Plan, endpoints: EndpointHistory, recorder: Recorder): Admits {
  if (easeAfterMs === undefined) return () => true;
  let count = 0;
  // A pod whose accept queue is full may still answer promptly on the connections that it has.
  const isBehind = ({ pod, ip }: Endpoint): boolean =>
    recorder.inFlightTo(pod) >= leastQueue &&
    (performance.now() - recorder.caughtUpTo(pod) > easeAfterMs || isConnectOverdue(ip));
  return (pod) => {
    const ready = endpoints.now;
    const eases = pod
      ? ready.some((each) => each.pod === pod && isBehind(each))
      : ready.length > 0 && ready.every(isBehind);
    return !eases || ++count % easedShare === 0 || recorder.withheld('eased');
  };
}
