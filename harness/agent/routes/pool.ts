import type { Address, Request } from '../../wire/plan.ts';
import type { Connection, Done, SendOptions } from '../protocols/connection.ts';
import { isHttp2 } from '../../wire/protocols.ts';
import { connectionFor } from '../protocols/index.ts';

/** One stall can open thousands. A spare that rests for longer is closed, or it would miss a short pause of `Connection: close`. */
const longestRestMs = 250;

/** The connections to one address. They are used in turn, so that each stays busy and none is a blind spot. */
export class Pool {
  readonly #address: Address;
  readonly #ended: Done | undefined;
  /** HTTP/1.1 connections with no request on them, first the one that has rested longest. */
  readonly #idle: Idle[] = [];
  /** HTTP/2 connections, which requests share. */
  #shared: Connection[] = [];
  #inFlight = 0;

  constructor(address: Address, ended?: Done) {
    this.#address = address;
    this.#ended = ended;
  }

  get open(): boolean {
    return this.#inFlight > 0 || this.#idle.some(({ connection }) => connection.open) || this.#shared.some(isOpen);
  }

  /** Whether the request can go out with no new connection. */
  canReuse(request: Request): boolean {
    if (isHttp2(request)) return this.#shared.some(isFree);
    while (this.#idle[0] && this.#isSpent(this.#idle[0])) this.#idle.shift()?.connection.close();
    return this.#idle.length > 0;
  }

  /** Sends on a free connection, or else on a new one. */
  send(request: Request, options: SendOptions, done: Done): void {
    const connection = (this.canReuse(request) && this.#reuse(request)) || this.#dial(request);
    this.#inFlight++;
    connection.send(request, options, (reply) => {
      this.#inFlight--;
      if (!isHttp2(request) && connection.open) this.#idle.push({ connection, since: performance.now() });
      done(reply);
    });
  }

  /** For when nothing is in flight. */
  close(): void {
    for (const { connection } of this.#idle) connection.close();
    for (const connection of this.#shared) connection.close();
  }

  #isSpent({ connection, since }: Idle): boolean {
    const restedMs = performance.now() - since;
    return !connection.open || (this.#idle.length > 1 && restedMs > longestRestMs);
  }

  #reuse(request: Request): Connection | undefined {
    if (!isHttp2(request)) return this.#idle.shift()?.connection;
    this.#shared.push(...this.#shared.splice(this.#shared.findIndex(isFree), 1));
    return this.#shared.at(-1);
  }

  #dial(request: Request): Connection {
    const connection = connectionFor(request, this.#address, this.#ended);
    if (isHttp2(request)) this.#shared = [...this.#shared.filter(isOpen), connection];
    return connection;
  }
}

interface Idle {
  connection: Connection;
  since: number;
}

const isOpen = ({ open }: Connection): boolean => open;
const isFree = ({ free }: Connection): boolean => free;
