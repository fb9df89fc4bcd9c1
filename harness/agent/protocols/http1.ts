import type { Socket } from 'node:net';
import type { buildConnector, Client, Dispatcher } from 'undici';
// @ts-expect-error The file has no types. The package's index would load fetch, caches and mocks at every start.
import UntypedClient from 'undici/lib/dispatcher/client.js';
import { originOf, type Address, type Reply, type Request } from '../plan.ts';
import { replyOfError, replyOfHeaders, unwritten } from './connection.ts';
import type { Connection, Done, SendOptions } from './connection.ts';
import { dial } from './dial.ts';

const day = 86_400_000;
const mostBodyBytes = 8 << 20;

export class Http1Connection implements Connection {
  readonly #address: Address;
  #client: Client | undefined;
  #socket: Socket | undefined;
  #busy = false;
  #closed = false;

  constructor(address: Address) {
    this.#address = address;
  }

  get open(): boolean {
    return !this.#closed && !this.#socket?.destroyed;
  }

  get free(): boolean {
    return !this.#busy && this.open;
  }

  send(request: Request, { timeoutMs, last, keepBody }: SendOptions, done: Done): void {
    const readBefore = this.#socket?.bytesRead ?? 0;
    const chunks: Buffer[] = [];
    let bytes = 0;
    let reply: Reply | undefined;
    let ended = false;
    const end = (result: Reply): void => {
      if (ended) return;
      ended = true;
      clearTimeout(timer);
      this.#busy = false;
      if (last || result.closing || (result.error && result.status === undefined)) this.close();
      done(result);
    };
    const fail = (error: unknown): void => {
      const failure = replyOfError(error);
      const unanswered = readBefore > 0 && this.#socket!.bytesRead === readBefore;
      end(reply ? { ...failure, error: 'cut' } : { ...failure, unanswered });
    };
    const handler: Dispatcher.DispatchHandler = {
      onRequestStart() {},
      onResponseStart(_, status, headers) {
        reply = replyOfHeaders(status, headers);
        reply.closing = status >= 200 && /close/i.test(String(headers.connection));
      },
      onResponseData(_, chunk) {
        if (keepBody && (bytes += chunk.length) < mostBodyBytes) chunks.push(chunk);
      },
      onResponseEnd: () => {
        // undici takes a reset for the end of a body that has no length.
        if (this.#socket!.errored) return fail(this.#socket!.errored);
        end(keepBody ? { ...reply, body: Buffer.concat(chunks).toString() } : reply!);
      },
      onResponseError: (_, error) => fail(error),
    };
    const timer = setTimeout(() => end({ error: this.#socket?.connecting ? 'unreachable' : 'timeout' }), timeoutMs);
    this.#busy = true;
    const { method, path, headers, body } = request;
    try {
      this.#client ??= this.#createClient(headers.host);
      // Not idempotent, so that undici never sends it again by itself; no reset unless asked, even after HEAD.
      this.#client.dispatch(
        { method, path, headers, body, idempotent: false, blocking: false, reset: last ?? false },
        handler,
      );
    } catch (error) {
      fail(error);
    }
  }

  close(): void {
    this.#closed = true;
    this.#socket?.destroy();
  }

  #createClient(name: string | undefined): Client {
    const connect: buildConnector.connector = (_, connected) => {
      // undici dials again when it finds that the server has closed, which could be to a pod that is no longer ready.
      if (this.#socket) return connected(Object.assign(new Error(), { code: unwritten }), null);
      const failed = (error: Error): void => connected(error, null);
      const socket = (this.#socket = dial(this.#address, name, 'http/1.1'));
      socket.on('error', failed).on(this.#address.tls ? 'secureConnect' : 'connect', () => {
        connected(null, socket.off('error', failed));
      });
    };
    return new (UntypedClient as typeof Client)(originOf(this.#address), {
      connect,
      keepAliveTimeout: day,
      keepAliveMaxTimeout: day,
      keepAliveTimeoutThreshold: 500,
      headersTimeout: 0,
      bodyTimeout: 0,
      maxHeaderSize: 1 << 17,
    });
  }
}
