import autocannon from 'autocannon';
import type { EndpointHistory } from './endpoints.ts';
import { gatewayPorts, type Plan, type PlannedRequest } from './plan.ts';
import { replyOfHeaders } from './protocols/connection.ts';
import type { Recorder } from './recorder.ts';
import { viaGateway } from './routes/gateway.ts';

interface Sent {
  request: PlannedRequest;
  sentAt: number;
  pod?: string;
}

/**
 * Bulk load from autocannon. It misses closed connections, so it goes through the gateway, which turns those into
 * 502s. Gives the function that stops it.
 */
export function sendBulk(
  plan: Plan,
  next: () => PlannedRequest,
  endpoints: EndpointHistory,
  recorder: Recorder,
): () => void {
  let stopped = false;
  const instance = autocannon(
    {
      url: `http://127.0.0.1:${gatewayPorts.http}`,
      overallRate: plan.bulkRate,
      connections: Math.ceil(plan.bulkRate / 10),
      duration: 7 * 86_400,
      timeout: plan.timeoutMs / 1000 + 1,
      requests: [
        {
          setupRequest(defaults, context) {
            const request = next();
            const endpoint = endpoints.pick(plan.lagMs);
            Object.assign(context, { request, sentAt: performance.now(), pod: endpoint?.pod } satisfies Sent);
            const { method, path, headers, body } = endpoint ? viaGateway(plan, request, endpoint) : request;
            return { ...defaults, method: method as 'GET', path, headers: { host: 'localhost', ...headers }, body };
          },
          onResponse(status, _, context, headers) {
            const { request, sentAt, pod } = context as Sent;
            const reply = pod ? replyOfHeaders(status, headers ?? {}) : { error: 'no-endpoint' as const };
            if (!stopped) recorder.reply('bulk', request, sentAt, reply, pod);
          },
        },
      ],
    },
    () => {},
  );
  // autocannon does not say which request this was.
  instance.on('reqError', () => stopped || recorder.record('failed', { route: 'bulk', error: 'timeout', ms: 0 }));
  return () => {
    stopped = true;
    instance.stop();
  };
}
