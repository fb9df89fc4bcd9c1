import type { Address, Request } from '../plan.ts';
import type { Connection, Done } from '../protocols/connection.ts';
import { connectionFor, isHttp2 } from '../protocols/index.ts';

/** One stall can open thousands. Used in turn they would never close, and would each hold on to memory. */
const mostIdle = 64;
/** Closed any faster, they would only be opened again for the next burst. */
const trimEveryMs = 5;

/** The connections to one address. They are used in turn, so that each stays busy and none is a blind spot. */
export class Pool {
  readonly #address: Address;
  readonly #ended: Done | undefined;
  readonly #connections = { http1: [] as Connection[], http2: [] as Connection[] };
  #trimmedAt = -Infinity;

  constructor(address: Address, ended?: Done) {
    this.#address = address;
    this.#ended = ended;
  }

  get open(): boolean {
    return Object.values(this.#connections).some((connections) => connections.some(({ open }) => open));
  }

  /** The free connection that has rested longest. */
  reuse(request: Request): Connection | undefined {
    const connections = this.#listFor(request);
    this.#trim();
    for (let left = connections.length; left > 0; left--) {
      const connection = connections.shift()!;
      if (connection.open) connections.push(connection);
      if (connection.free) return connection;
    }
    return undefined;
  }

  dial(request: Request): Connection {
    const connection = connectionFor(request, this.#address, this.#ended);
    this.#listFor(request).push(connection);
    return connection;
  }

  close(): void {
    for (const connection of Object.values(this.#connections).flat()) connection.close();
  }

  #trim(): void {
    const connections = this.#connections.http1;
    // They are in order of use, so if this one is free again, so are about all those ahead of it.
    if (!connections[mostIdle]?.free || !connections[0]!.free || performance.now() - this.#trimmedAt < trimEveryMs)
      return;
    this.#trimmedAt = performance.now();
    connections.shift()!.close();
  }

  #listFor(request: Request): Connection[] {
    return this.#connections[isHttp2(request) ? 'http2' : 'http1'];
  }
}
