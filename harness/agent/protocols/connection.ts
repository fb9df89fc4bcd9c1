import type { Reply, Request } from '../../wire/plan.ts';

export interface SendOptions {
  timeoutMs: number;
  /** Ask the server to close the connection after its reply. */
  last?: boolean;
  keepBody?: boolean;
  /** On HTTP/2: send the headers now, and the rest only then. */
  heldUntil?: Promise<void>;
}

export type Done = (reply: Reply) => void;

/** One connection to one address. It is opened by its first request, and never opened again. */
export interface Connection {
  /** It has not ended, and the server has not said that it will. */
  readonly open: boolean;
  /** It can take a request now, with no queueing. */
  readonly free: boolean;
  /** Only while it is free. Never throws, and calls `done` exactly once. */
  send(request: Request, options: SendOptions, done: Done): void;
  /** Leaves the socket unread until the next request, as for a client that is some way off. */
  pause?(): void;
  close(): void;
}

const errorsByCode: Record<string, Reply['error']> = {
  ECONNREFUSED: 'refused',
  EHOSTUNREACH: 'unreachable',
  ENETUNREACH: 'unreachable',
  ETIMEDOUT: 'unreachable',
  ENOTFOUND: 'unreachable',
  EAI_AGAIN: 'unreachable',
  ECONNRESET: 'cut',
  EPIPE: 'cut',
  ERR_HTTP2_STREAM_ERROR: 'cut',
  ERR_HTTP2_STREAM_CANCEL: 'cut',
  ERR_HTTP2_SESSION_ERROR: 'cut',
};

/** The agent ran out of ports, files or memory, which says nothing of the server. */
const ownShortages = new Set(['EADDRINUSE', 'EADDRNOTAVAIL', 'EMFILE', 'ENFILE', 'ENOBUFS', 'ENOMEM']);

/** Only the error's code is kept: its message may quote a header. */
export function replyOfError(thrown: unknown): Reply {
  const { cause, code, name } = thrown as NodeJS.ErrnoException;
  const detail = (cause as NodeJS.ErrnoException | undefined)?.code ?? code ?? name;
  return { error: errorsByCode[detail] ?? 'invalid', detail, ...(ownShortages.has(detail) && { unsent: true }) };
}

/** What nginx says of its upstream tells its own 502 from the pod's, and a refusal from a cut. */
export function replyOfHeaders(status: number, headers: Record<string, unknown>): Reply {
  const upstream = headers['x-no502-upstream'];
  if (typeof upstream !== 'string' || !upstream.endsWith(' -')) return { status };
  if (upstream === '- -') return { status, error: status === 504 ? 'unreachable' : 'refused' };
  return { status, error: status === 504 ? 'timeout' : 'cut' };
}
