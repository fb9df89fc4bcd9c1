import type { Address, Request } from '../plan.ts';
import type { Connection, Done } from '../protocols/connection.ts';
import { connectionFor, isHttp2 } from '../protocols/index.ts';

/** The connections to one address. They are used in turn, so that each stays busy and none is a blind spot. */
export class Pool {
  readonly #address: Address;
  readonly #ended: Done | undefined;
  readonly #connections = { http1: [] as Connection[], http2: [] as Connection[] };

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

  #listFor(request: Request): Connection[] {
    return this.#connections[isHttp2(request) ? 'http2' : 'http1'];
  }
}
