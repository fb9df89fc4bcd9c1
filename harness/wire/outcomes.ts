import type { Route } from './routes.ts';

/** Successes are summed over slices of this length. */
export const sliceMs = 100;

/** Which of a pod's ports an entry is about: absent for the main one. */
interface OnPort {
  port?: number;
}

/** What an agent records. These are raw outcomes: whether one counts is for the verdict to say. */
export interface AgentEntryKinds {
  /** What polling a pod showed, recorded when it changes. */
  observation: { pod: string; of: Observable; value: number | string } & OnPort;
  /** Successes that were sent in the slice from `at`. */
  served: { route: Route; pod?: string; status: number; count: number; maxMs: number } & OnPort;
  /** `at` is when the request was sent, or when a stream was cut. */
  failed: Failure;
  /** The server closed a kept connection `idleMs` after a reply that had not said `Connection: close`. */
  closed: { pod: string; idleMs: number } & OnPort;
  /** The server properly ended a WebSocket or an event stream, or else an HTTP/2 connection. */
  goodbye: { pod: string; stream?: true } & OnPort;
  /** The last success on a back-to-back connection to a stopping pod. `usualMs` is that request at its quickest. */
  aimed: { pod: string; ms: number; usualMs: number } & OnPort;
  /** A request that was half sent at `at`, and ended `ms` later. It is never a failure. */
  held: { pod: string; ms: number; outcome: HeldOutcome } & OnPort;
  unsent: { count: number };
  /** Probes that were left out because a pod fell far behind a rate that no502 chose. */
  eased: { count: number };
  /** The agent's event loop stood still for `ms` from `at`. */
  stall: { ms: number };
  /** One second of one route: requests by latency in ms, to two digits. */
  latency: { route: Route; counts: Record<string, number> };
  /** In the second before `at`: the longest time between two probes, and the share of the node's CPU that was idle. */
  pace: { gapMs: number; idle?: number };
}

export type AgentKind = keyof AgentEntryKinds;
export type AgentEntry<K extends AgentKind = AgentKind> = {
  [Each in K]: { kind: Each; at: number } & AgentEntryKinds[Each];
}[K];

export type Observable = 'port' | 'answer' | 'ready' | 'live' | 'metric' | 'keepalive' | 'inFlight' | 'idleTimeout';

/** `dropped`: the server had read the first half, and closed. `reset`: the application may never have seen it. */
export type HeldOutcome = 'answered' | 'answered-after-close' | 'dropped' | 'reset' | 'timeout';

export interface Failure extends OnPort {
  route: Route;
  pod?: string;
  /** `status` and `body` are the pod's own answer. The gateway's 502 has one of the others, and its status too. */
  error: 'status' | 'body' | 'refused' | 'unreachable' | 'cut' | 'timeout' | 'no-endpoint' | 'invalid';
  status?: number;
  /** A system error's code, a gRPC status, or one of `details`. */
  detail?: string;
  ms: number;
  /** It went to a readiness endpoint that no502 chose, for want of any other path. */
  readiness?: true;
  /** Set when a connection that had served before ended with no byte of this request's reply. */
  reuse?: Reuse;
  /** What came of sending it again on a new connection. Absent for a request that must not be repeated. */
  retry?: 'succeeded' | 'failed' | 'not-sent';
}

export interface Reuse {
  /** The server's side refused the request's bytes. Otherwise it may have read them. */
  unread: boolean;
  /** The least that this request has taken on a kept connection. */
  usualMs: number;
  /** The pod had answered a request that was sent this much later. */
  overtakenMs: number;
  /** For how much of the request's time the agent itself stood still. */
  stalledMs: number;
}

/** The details that no502 names itself. */
export const details = {
  headersTooLarge: 'HPE_HEADER_OVERFLOW',
  closed: 'closed',
  reset: 'ECONNRESET',
  refusedStream: 'REFUSED_STREAM',
  missingGoaway: 'missing-goaway',
  missingGoodbye: 'missing-goodbye',
  eventStream: 'event-stream',
  notServing: 'NOT_SERVING',
} as const;

export interface Write {
  key: string;
  at: number;
  pod?: string;
}

export type LedgerWrite = Write & { acknowledged: boolean };
