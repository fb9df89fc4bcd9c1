import type { EndpointHistory } from '../endpoints.ts';
import {
  gatewayPorts,
  hostPort,
  isStream,
  type Endpoint,
  type Plan,
  type Reply,
  type Request,
} from '../../wire/plan.ts';
import type { Done } from '../protocols/connection.ts';
import { isHttp2, sendOnce } from '../protocols/index.ts';
import type { Recorder } from '../recorder.ts';
import { Pool } from './pool.ts';
import type { Sender } from './route.ts';

/** The request with the header that tells nginx where to send it. */
export function viaGateway(plan: Plan, request: Request, { ip }: Endpoint): Request {
  const scheme = `${isHttp2(request) ? 'grpc' : 'http'}${plan.tls ? 's' : ''}`;
  return { ...request, headers: { ...request.headers, 'x-no502-to': `${scheme}://${hostPort(ip, plan.podPort)}` } };
}

/** nginx tells of a pod's refusal or cut with a 502. One with no reply at all is the gateway's own, and proves nothing. */
export function fromGateway(reply: Reply): Reply {
  const isOwn = reply.error === 'refused' || (reply.error === 'cut' && reply.unanswered !== undefined);
  return isOwn && reply.status === undefined ? { ...reply, unsent: true } : reply;
}

/** An ingress: nginx, sending straight to pods from an endpoint list that is out of date. */
export function gatewayRoute(plan: Plan, endpoints: EndpointHistory, recorder: Recorder): Sender {
  const address = (port: number) => ({ host: '127.0.0.1', port, tls: false });
  const pools = { http: new Pool(address(gatewayPorts.http)), http2: new Pool(address(gatewayPorts.http2)) };
  const options = { timeoutMs: plan.timeoutMs };

  function forward(request: Request, done: Done): void {
    if (isStream(request)) return sendOnce(address(gatewayPorts.http), request, options, done);
    pools[isHttp2(request) ? 'http2' : 'http'].send(request, options, done);
  }

  return {
    send(request, answered) {
      const endpoint = endpoints.pick(plan.lagMs);
      if (!endpoint) {
        answered({ error: 'no-endpoint' });
        return true;
      }
      const done = recorder.sending(endpoint.pod, (reply) => answered(fromGateway(reply), endpoint.pod));
      forward(viaGateway(plan, request, endpoint), done);
      return true;
    },
    close: () => Object.values(pools).forEach((pool) => pool.close()),
  };
}
