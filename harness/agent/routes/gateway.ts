import type { EndpointHistory } from '../endpoints.ts';
import {
  addressOf,
  gatewayPorts,
  hostPort,
  type Endpoint,
  type Plan,
  type Reply,
  type Request,
} from '../../wire/plan.ts';
import { isHttp2, isStream } from '../../wire/protocols.ts';
import type { Done } from '../protocols/connection.ts';
import { sendOnce } from '../protocols/index.ts';
import type { Recorder } from '../recorder.ts';
import { Pool } from './pool.ts';
import type { Admits, Answered, Sender } from './route.ts';

/** The request with the header that tells nginx where to send it. */
export function viaGateway(plan: Plan, request: Request, endpoint: Endpoint): Request {
  const { host, port } = addressOf(endpoint, plan);
  const scheme = `${isHttp2(request) ? 'grpc' : 'http'}${plan.tls ? 's' : ''}`;
  return { ...request, headers: { ...request.headers, 'x-no502-to': `${scheme}://${hostPort(host, port)}` } };
}

/** nginx tells of a pod's refusal or cut with a 502. One with no reply at all is the gateway's own, and proves nothing. */
export function fromGateway(reply: Reply): Reply {
  const isOwn = reply.error === 'refused' || (reply.error === 'cut' && reply.unanswered !== undefined);
  return isOwn && reply.status === undefined ? { ...reply, unsent: true } : reply;
}

export interface GatewayRoute extends Sender {
  sendTo(endpoint: Endpoint, request: Request, answered: Answered): void;
}

/** An ingress: nginx, sending straight to pods from an endpoint list that is out of date. */
export function gatewayRoute(plan: Plan, endpoints: EndpointHistory, recorder: Recorder, admits: Admits): GatewayRoute {
  const pick = endpoints.picker(plan.lagMs);
  const address = (port: number) => ({ host: '127.0.0.1', port, tls: false });
  const pools = { http: new Pool(address(gatewayPorts.http)), http2: new Pool(address(gatewayPorts.http2)) };
  const options = { timeoutMs: plan.timeoutMs };

  function forward(request: Request, done: Done): void {
    if (isStream(request)) return sendOnce(address(gatewayPorts.http), request, options, done);
    pools[isHttp2(request) ? 'http2' : 'http'].send(request, options, done);
  }

  function sendTo(endpoint: Endpoint, request: Request, answered: Answered): void {
    const done = recorder.sending(endpoint.pod, (reply) => answered(fromGateway(reply), endpoint.pod));
    forward(viaGateway(plan, request, endpoint), done);
  }

  return {
    sendTo,
    send(request, answered) {
      const endpoint = pick();
      if (!endpoint) answered({ error: 'no-endpoint' });
      else if (admits(endpoint.pod)) sendTo(endpoint, request, answered);
      else return false;
      return true;
    },
    close: () => Object.values(pools).forEach((pool) => pool.close()),
  };
}
