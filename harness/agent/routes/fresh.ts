import type { Address } from '../../wire/plan.ts';
import { sendOnce } from '../protocols/index.ts';
import type { Admits, Sender } from './route.ts';

/** A client that opens a connection for each request. */
export function freshRoute(address: () => Address, timeoutMs: number, admits: Admits, prefix?: string): Sender {
  return {
    send(request, answered) {
      if (!admits()) return false;
      // A real ingress goes by the name in its URL, not by the one in the manifests.
      const { host: _, ...headers } = request.headers;
      const sent = prefix === undefined ? request : { ...request, path: prefix + request.path, headers };
      sendOnce(address(), sent, { timeoutMs }, answered);
      return true;
    },
    close() {},
  };
}
