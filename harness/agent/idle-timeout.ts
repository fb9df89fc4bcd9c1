import { addressOf, type Endpoint, type Plan } from '../wire/plan.ts';
import type { EndpointHistory } from './endpoints.ts';
import { Http1Connection } from './protocols/http1.ts';
import type { Recorder } from './recorder.ts';

const mostPods = 3;

/**
 * Finds how long the server keeps an idle connection: from its Keep-Alive header, or by leaving one idle on a few ready
 * pods. A pod that leaves the endpoints is let go, so that its shutdown is not changed. Gives the function that stops it.
 */
export function measureIdleTimeout(plan: Plan, endpoints: EndpointHistory, recorder: Recorder): () => void {
  const { check, timeoutMs } = plan;
  if (check?.protocol !== 'http') return () => {};
  const idle = new Map<string, Http1Connection>();

  const leaveIdle = (endpoint: Endpoint): Http1Connection => {
    const found = (ms: number | undefined): void =>
      void (ms !== undefined && recorder.observe(endpoint.pod, 'idleTimeout', Math.round(ms)));
    const connection = new Http1Connection(addressOf(endpoint, plan), ({ idleMs }) => found(idleMs));
    connection.send(check, { timeoutMs }, ({ keepsMs }) => found(keepsMs));
    return connection;
  };

  function topUp(): void {
    for (const endpoint of endpoints.now)
      if (idle.size < mostPods && !idle.has(endpoint.pod)) idle.set(endpoint.pod, leaveIdle(endpoint));
  }

  endpoints.onLeave(({ pod }) => {
    idle.get(pod)?.close();
    idle.delete(pod);
  });
  topUp();
  const timer = setInterval(topUp, 500);
  return () => {
    clearInterval(timer);
    for (const connection of idle.values()) connection.close();
  };
}
