import type { Address } from '../../wire/plan.ts';
import { sendOnce } from '../protocols/index.ts';
import type { Sender } from './route.ts';

/** A client that opens a connection for each request. */
export function freshRoute(address: () => Address, timeoutMs: number, prefix?: string): Sender {
  return {
    send(request, answered) {
      // A real ingress goes by the name in its URL, not by the one in the manifests.
      const { host: _, ...headers } = request.headers;
      const sent = prefix === undefined ? request : { ...request, path: prefix + request.path, headers };
      sendOnce(address(), sent, { timeoutMs }, answered);
      return true;
    },
    close() {},
  };
}
