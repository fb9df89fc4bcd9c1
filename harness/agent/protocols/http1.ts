import type { Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { details } from '../../wire/outcomes.ts';
import type { Address, Reply, Request } from '../../wire/plan.ts';
import { replyOfError, type Connection, type Done, type SendOptions } from './connection.ts';
import { dial } from './dial.ts';
import { ReplyReader, requestText } from './http1-wire.ts';

/** As real clients do, a connection is given up a little before the idle time that its server names. */
const idleMarginMs = 500;
/** Java shuts its side of a socket at once, and closes it only on its selector's next round, up to a second later. */
const resetWithinMs = 1200;

/** A request that awaits its reply. */
interface Exchange {
  reader: ReplyReader;
  last: boolean;
  done: Done;
}

/** HTTP/1.1 on a bare socket. A client library costs more CPU, and redials or retries what is to be measured. */
export class Http1Connection implements Connection {
  readonly #address: Address;
  readonly #ended: Done | undefined;
  #socket: Socket | undefined;
  #exchange: Exchange | undefined;
  /** One for all its requests, which have the same timeout. */
  #timer: NodeJS.Timeout | undefined;
  #servedAt: number | undefined;
  #openUntil = Infinity;

  constructor(address: Address, ended?: Done) {
    this.#address = address;
    this.#ended = ended;
  }

  get open(): boolean {
    return performance.now() < this.#openUntil;
  }

  get free(): boolean {
    return !this.#exchange && this.open;
  }

  send(request: Request, { timeoutMs, last = false, keepBody }: SendOptions, done: Done): void {
    this.#exchange = {
      reader: new ReplyReader(request.method, keepBody || request.expectBody !== undefined),
      last,
      done,
    };
    this.#timer = this.#timer?.refresh() ?? setTimeout(() => this.#timeOut(), timeoutMs);
    try {
      const text = requestText(request, this.#address, last);
      (this.#socket ??= this.#connect(request.headers.host)).write(text, 'latin1');
      if (this.#socket.isPaused()) this.#socket.resume();
    } catch (error) {
      this.#fail(replyOfError(error));
    }
  }

  pause(): void {
    this.#socket?.pause();
  }

  close(): void {
    this.#openUntil = 0;
    clearTimeout(this.#timer);
    this.#socket?.destroy();
  }

  #connect(name: string | undefined): Socket {
    return dial(this.#address, name, 'http/1.1', (bytes, length) => this.#read(bytes, length))
      .on('error', (error) => this.#fail(replyOfError(error)))
      .on('end', () => {
        this.#exchange?.reader.end();
        if (this.#exchange?.reader.complete) this.#succeed(this.#exchange);
        this.#fail({ error: 'cut', detail: details.closed });
      });
  }

  #read(bytes: Buffer, length: number): void {
    // Such as the 408 with which some servers end an idle connection.
    if (!this.#exchange) return this.close();
    const { reader } = this.#exchange;
    try {
      reader.read(bytes, length);
    } catch (error) {
      return this.#fail(replyOfError(error));
    }
    if (reader.complete) this.#succeed(this.#exchange);
  }

  #timeOut(): void {
    if (!this.#exchange) return;
    const error = this.#socket?.connecting ? 'unreachable' : 'timeout';
    this.#end(this.#exchange.reader.isEventStream ? { error, detail: details.eventStream } : { error }, 0);
  }

  #succeed({ reader, last }: Exchange): void {
    const { reply, body, keepsMs } = reader;
    this.#servedAt = performance.now();
    this.#end(body === undefined ? reply! : { ...reply, body }, last ? 0 : keepsMs - idleMarginMs);
  }

  #fail(failure: Reply): void {
    if (!this.#exchange) {
      if (this.open && this.#servedAt !== undefined) this.#ended?.({ idleMs: performance.now() - this.#servedAt });
      return this.close();
    }
    const { reply, begun } = this.#exchange.reader;
    if (reply) return this.#end({ ...failure, error: 'cut' }, 0);
    const unanswered = this.#servedAt !== undefined && !begun;
    this.#end({ ...failure, unanswered, ...(unanswered && { unread: this.#wasUnread(failure) }) }, 0);
  }

  /**
   * A server that closes before a request arrives answers it with a reset, and one that has read it does not. The
   * close is seen first either way, and a reset that follows shows only in the next write.
   */
  async #wasUnread({ detail }: Reply): Promise<boolean> {
    const socket = this.#socket;
    if (!socket || detail !== details.closed) return true;
    this.#socket = undefined;
    await sleep(resetWithinMs);
    const error = await new Promise((written) => socket.write('\r\n', written));
    socket.destroy();
    return Boolean(error);
  }

  #end(reply: Reply, openMs: number): void {
    const done = this.#exchange?.done;
    this.#exchange = undefined;
    if (openMs > 0) this.#openUntil = performance.now() + openMs;
    else this.close();
    done?.(reply);
  }
}
