import type { Failure } from './outcomes.ts';
import type { Protocol } from './protocols.ts';
import type { Route } from './routes.ts';

export interface Address {
  host: string;
  port: number;
  tls: boolean;
  localPort?: number;
  /** What `host` is known to resolve to. */
  ip?: string;
}

export interface Request {
  protocol: Protocol;
  method: string;
  path: string;
  headers: Record<string, string>;
  /** For gRPC, the encoded message in base64. */
  body?: string;
  /** With none, 2xx and 3xx. */
  expectStatus?: number[];
  /** Text that the reply must hold. */
  expectBody?: string;
}

export interface PlannedRequest extends Request {
  weight: number;
  /** Its place in its port's traffic. */
  index?: number;
  /** Its keys go into the ledger. */
  ledger?: boolean;
  /** It goes to a readiness endpoint that no502 chose. */
  readiness?: boolean;
  /** The pod's port, for any but the main one. */
  port?: number;
  /** How long it took alone, in the warm-up. */
  restMs?: number;
  /** What it got there. */
  restStatus?: number;
  /** The product that answered there. */
  restServer?: string;
}

/** The load on one of the pods' ports. */
export interface PortPlan {
  routes: Route[];
  requests: PlannedRequest[];
  /** A quick request that changes nothing, to open a connection with or to leave half sent. */
  check?: Request;
  podPort: number;
  tls: boolean;
  service: Address;
}

/** The load that one agent sends. */
export interface Plan extends PortPlan {
  otherPorts?: PortPlan[];
  /** Probes a second, shared evenly among the routes of all ports. */
  rate: number;
  bulkRate: number;
  /** What every key starts with. */
  keyPrefix: string;
  url?: Address & { prefix: string };
  lagMs: number;
  /** Probes to a pod are thinned out once it is this far behind. Absent for a rate that the user chose. */
  easeAfterMs?: number;
  /** The least time between the probes that are aimed at one pod. With none, no probe is aimed. */
  aimIntervalMs?: number;
  /** One container behind Docker's port proxy, with no Service and no other pod to turn to. */
  standalone?: boolean;
  timeoutMs: number;
}

export interface Endpoint {
  pod: string;
  ip: string;
  /** Where a release has moved a port of the plan's to, in this pod. */
  ports?: Record<number, number>;
}

export const portOf = ({ ports }: Endpoint, planned: number): number => ports?.[planned] ?? planned;

export const addressOf = (endpoint: Endpoint, { podPort, tls }: Pick<PortPlan, 'podPort' | 'tls'>): Address => ({
  host: endpoint.ip,
  port: portOf(endpoint, podPort),
  tls,
});

/** A deleted pod, with its times on the agent's clock. */
export interface StoppingPod extends Endpoint {
  /** The earliest that any of its containers can get the signal. */
  from: number;
  /** When the container that takes the traffic should get it. */
  signalAt: number;
  /** Requests are left half sent only in this span: after the lag, and well before a kill. */
  holdFrom: number;
  holdUntil: number;
}

/** What the poller asks of a pod. */
export interface PollPlan {
  port: number;
  /** These are only asked whether they accept. */
  otherPorts?: number[];
  metricName: string;
  asks: Partial<Record<'answer' | 'ready' | 'live' | 'metric', { port: number; tls: boolean; path: string }>>;
  headers: Record<string, string>;
}

/** A starting pod is watched until it listens. One that is watched `closely` is asked everything, all the time. */
export interface WatchedPod extends Endpoint {
  closely: boolean;
  /** In place of the plan's, for a pod of another version. */
  asks?: PollPlan['asks'];
}

export interface Reply extends Partial<Pick<Failure, 'status' | 'error' | 'detail' | 'ms' | 'reuse' | 'retry'>> {
  /** Its `X-Powered-By` or `Server` header. */
  server?: string;
  /** Only when it was asked for. */
  body?: string;
  /** With the body: its `Set-Cookie` headers. */
  cookies?: string[];
  /** The server will take no more requests on this connection. */
  closing?: boolean;
  /** Set when an HTTP/1.1 connection ended before any reply: true if it had served before, and not a byte came back. */
  unanswered?: boolean;
  /** With `unanswered`: whether the server's side refused the request's bytes, which takes a moment to find out. */
  unread?: Promise<boolean>;
  /** For how long the server says that it keeps an idle connection. */
  keepsMs?: number;
  /** Set when the server closed an HTTP/1.1 connection that had been idle for this long. */
  idleMs?: number;
  /** The fault is the agent's own, and the request never left its pod. */
  unsent?: boolean;
}

export const gatewayPorts = { http: 8081, http2: 8082 };
export const controlPort = 8079;
export const keyPlaceholder = '{{key}}';
/** `{{cookies}}`, or a field of the login's reply, as `{{login.access_token}}`. */
export const loginPlaceholder = /\{\{(cookies|login\.[\w.-]+)\}\}/g;

const idempotentMethods = new Set(['GET', 'HEAD', 'OPTIONS', 'PUT', 'DELETE', 'TRACE']);

/** Whether a client may send it again when it cannot tell what became of it. */
export const isIdempotent = ({ method, headers }: Request): boolean =>
  idempotentMethods.has(method) || 'idempotency-key' in headers;

/** autocannon would wait for the body of a reply to HEAD, and throws at a method that it does not know. */
export const suitsBulk = ({ protocol, method, ledger }: PlannedRequest): boolean =>
  protocol === 'http' && !ledger && ['GET', 'POST', 'PUT', 'PATCH', 'DELETE', 'OPTIONS'].includes(method);

/** How long a reply takes at rest, on average. */
export function meanRestMs(requests: PlannedRequest[]): number {
  let [total, weights] = [0, 0];
  for (const { weight, restMs = 0 } of requests) [total, weights] = [total + weight * restMs, weights + weight];
  return total / weights;
}

export const hostPort = (host: string, port: number): string => `${host.includes(':') ? `[${host}]` : host}:${port}`;

export const originOf = ({ host, port, tls }: Address): string => `${tls ? 'https' : 'http'}://${hostPort(host, port)}`;

const accepts = ({ expectStatus, protocol }: Request, status: number): boolean =>
  expectStatus?.includes(status) ?? (protocol === 'websocket' ? status === 101 : status >= 200 && status < 400);

/** What is wrong with a reply, if anything. */
export function errorOf(request: Request, { error, status = 0, body = '' }: Reply): Failure['error'] | undefined {
  if (error) return error;
  if (!accepts(request, status)) return 'status';
  return body.includes(request.expectBody ?? '') ? undefined : 'body';
}

/** The request with `key` wherever it says {{key}}. */
export function withKey<T extends Request>(request: T, key: string): T {
  const fill = (text: string): string => text.replaceAll(keyPlaceholder, key);
  const headers = Object.fromEntries(Object.entries(request.headers).map(([name, value]) => [name, fill(value)]));
  return { ...request, path: fill(request.path), headers, body: request.body && fill(request.body) };
}

export const plainGet = (path: string, headers: Request['headers'] = {}): Request => ({
  protocol: 'http',
  method: 'GET',
  path,
  headers,
});

/** The most that a reply's headers may hold. The gateway's buffers, in k8s/gateway.conf, are a little larger. */
export const mostHeaderBytes = 256 << 10;
