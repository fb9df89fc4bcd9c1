import { buildConnector, Client } from 'undici';
import { originOf, type Address, type Reply, type Request } from '../plan.ts';
import { connectTimeoutMs, replyOfError, replyOfHeaders, unwritten } from './connection.ts';
import type { Connection, Done, SendOptions } from './connection.ts';

const day = 86_400_000;
const mostBodyBytes = 8 << 20;
// Pods are dialled by address, which no certificate names.
const dialling = { timeout: connectTimeoutMs, rejectUnauthorized: false, allowH2: false };
const connect = buildConnector(dialling);

/** undici dials again by itself when it finds that the server has closed, which could be to a pod that is no longer ready. */
function dialOnce({ localPort }: Address): buildConnector.connector {
  let dialled = false;
  return (options, done) => {
    if (dialled) return done(Object.assign(new Error(), { code: unwritten }), null);
    dialled = true;
    (localPort ? buildConnector({ ...dialling, localPort, maxCachedSessions: 0 }) : connect)(options, done);
  };
}

export class Http1Connection implements Connection {
  open = true;
  #busy = false;
  #served = false;
  readonly #client: Client;

  constructor(address: Address) {
    this.#client = new Client(originOf(address), {
      connect: dialOnce(address),
      keepAliveTimeout: day,
      keepAliveMaxTimeout: day,
      keepAliveTimeoutThreshold: 500,
      headersTimeout: 0,
      bodyTimeout: 0,
      maxHeaderSize: 1 << 17,
    }).on('disconnect', () => (this.open = false));
  }

  get free(): boolean {
    return this.open && !this.#busy;
  }

  send(request: Request, { timeoutMs, last, keepBody }: SendOptions, done: Done): void {
    const chunks: Buffer[] = [];
    let bytes = 0;
    let started = false;
    let reply: Reply | undefined;
    let ended = false;
    const end = (result: Reply): void => {
      if (ended) return;
      ended = true;
      clearTimeout(timer);
      this.#busy = false;
      this.#served = true;
      if (last || result.closing || (result.error && result.status === undefined)) this.close();
      done(result);
    };
    const timer = setTimeout(() => end({ error: started ? 'timeout' : 'unreachable' }), timeoutMs);
    this.#busy = true;
    const { method, path, headers, body } = request;
    this.#client.dispatch(
      // Not idempotent, so that undici never sends it again by itself; no reset unless asked, even after HEAD.
      { method, path, headers, body, idempotent: false, reset: last ?? false },
      {
        onRequestStart: () => void (started = true),
        onResponseStart: (_, status, replyHeaders) => {
          reply = replyOfHeaders(status, replyHeaders);
          reply.closing = /close/i.test(String(replyHeaders.connection));
        },
        onResponseData: (_, chunk) => void (keepBody && (bytes += chunk.length) < mostBodyBytes && chunks.push(chunk)),
        onResponseEnd: () => end(keepBody ? { ...reply, body: Buffer.concat(chunks).toString() } : reply!),
        onResponseError: (_, error) => {
          const failure = replyOfError(error);
          end(reply ? { ...failure, error: 'cut' } : { ...failure, unanswered: this.#served });
        },
      },
    );
  }

  close(): void {
    this.open = false;
    this.#client.destroy(null, () => {});
  }
}
