import type { Failure, Route } from '../src/timeline/entries.ts';

export type Protocol = 'http' | 'http2' | 'grpc' | 'websocket' | 'sse';

export interface Address {
  host: string;
  port: number;
  tls: boolean;
  localPort?: number;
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
}

export interface PlannedRequest extends Request {
  weight: number;
  /** Its keys go into the ledger. */
  ledger?: boolean;
  readiness?: boolean;
  /** How long it took alone, in the warm-up. */
  restMs?: number;
}

/** The load that one agent sends. */
export interface Plan {
  routes: Route[];
  rate: number;
  bulkRate: number;
  requests: PlannedRequest[];
  /** What every key starts with. */
  keyPrefix: string;
  podPort: number;
  tls: boolean;
  service: Address;
  url?: Address & { prefix: string };
  lagMs: number;
  /** With a rate that no502 chose, a route slows down while it has this many requests in flight. */
  easeAt?: number;
  timeoutMs: number;
}

export interface Endpoint {
  pod: string;
  ip: string;
}

/** What the poller asks of a pod. */
export interface PollPlan {
  port: number;
  metricName: string;
  asks: Partial<Record<'answer' | 'ready' | 'live' | 'metric', { port: number; tls: boolean; path: string }>>;
  headers: Record<string, string>;
}

/** A starting pod is watched until it listens. One that is watched `closely` is asked everything, all the time. */
export interface WatchedPod extends Endpoint {
  closely: boolean;
}

export interface Reply {
  status?: number;
  error?: Failure['error'];
  detail?: string;
  /** Only when it was asked for. */
  body?: string;
  /** The server will take no more requests on this connection. */
  closing?: boolean;
  /** Set when an HTTP/1.1 connection ended before any reply: true if it had served before, and not a byte came back. */
  unanswered?: boolean;
  /** The fault is the agent's own, and the request never left its pod. */
  unsent?: boolean;
}

export const gatewayPorts = { http: 8081, http2: 8082 };
export const controlPort = 8079;
export const keyPlaceholder = '{{key}}';

export const isStream = ({ protocol }: Request): boolean => protocol === 'websocket' || protocol === 'sse';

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

export const accepts = ({ expectStatus, protocol }: Request, status: number): boolean =>
  expectStatus?.includes(status) ?? (protocol === 'websocket' ? status === 101 : status >= 200 && status < 400);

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
