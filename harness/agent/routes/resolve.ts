import { lookup } from 'node:dns/promises';
import type { Address } from '../../wire/plan.ts';

const keptMs = 5000;

/** Gives the addresses of a name in turn, and looks it up every few seconds. A lookup for each request would test the DNS. */
export function resolving(address: Address): () => Address {
  let [ips, askedAt, turn]: [string[], number, number] = [[], -Infinity, 0];
  return () => {
    if (performance.now() - askedAt > keptMs) {
      askedAt = performance.now();
      lookup(address.host, { all: true, order: 'ipv4first' }).then(
        (found) => (ips = found.filter(({ family }) => family === found[0]?.family).map((each) => each.address)),
        // The addresses from before may well still work.
        () => {},
      );
    }
    return { ...address, ip: ips[turn++ % ips.length] };
  };
}
