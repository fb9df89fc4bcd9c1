import type { Socket } from 'node:net';
import type { Address, Reply, Request } from '../../wire/plan.ts';
import { replyOfError, type Connection, type Done, type SendOptions } from './connection.ts';
import { dial } from './dial.ts';
import { ReplyReader, requestText } from './http1-wire.ts';

/** As real clients do, a connection is given up a little before the idle time that its server names. */
const idleMarginMs = 500;

/** HTTP/1.1 on a bare socket. A client library costs more CPU, and redials or retries what is to be measured. */
export class Http1Connection implements Connection {
  readonly #address: Address;
  #socket: Socket | undefined;
  #exchange: { reader: ReplyReader; last: boolean; done: Done } | undefined;
  /** One for all its requests, which have the same timeout. */
  #timer: NodeJS.Timeout | undefined;
  #served = false;
  #openUntil = Infinity;

  constructor(address: Address) {
    this.#address = address;
  }

  get open(): boolean {
    return performance.now() < this.#openUntil;
  }

  get free(): boolean {
    return !this.#exchange && this.open;
  }

  send(request: Request, { timeoutMs, last = false, keepBody }: SendOptions, done: Done): void {
    this.#exchange = { reader: new ReplyReader(request.method, keepBody), last, done };
    this.#timer = this.#timer?.refresh() ?? setTimeout(() => this.#timeOut(), timeoutMs);
    try {
      const text = requestText(request, this.#address, last);
      (this.#socket ??= this.#connect(request.headers.host)).write(text, 'latin1');
    } catch (error) {
      this.#fail(replyOfError(error));
    }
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
        if (this.#exchange?.reader.complete) this.#succeed();
        this.#fail({ error: 'cut', detail: 'closed' });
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
    if (reader.complete) this.#succeed();
  }

  #timeOut(): void {
    if (this.#exchange) this.#end({ error: this.#socket!.connecting ? 'unreachable' : 'timeout' }, 0);
  }

  #succeed(): void {
    const { reader, last } = this.#exchange!;
    const { reply, body, keepsMs } = reader;
    this.#served = true;
    this.#end(body === undefined ? reply! : { ...reply, body }, last ? 0 : keepsMs - idleMarginMs);
  }

  #fail(failure: Reply): void {
    if (!this.#exchange) return this.close();
    const { reply, begun } = this.#exchange.reader;
    this.#end(reply ? { ...failure, error: 'cut' } : { ...failure, unanswered: this.#served && !begun }, 0);
  }

  #end(reply: Reply, openMs: number): void {
    const { done } = this.#exchange!;
    this.#exchange = undefined;
    if (openMs > 0) this.#openUntil = performance.now() + openMs;
    else this.close();
    done(reply);
  }
}
