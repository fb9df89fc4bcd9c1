import type { Address, Reply, Request } from '../../wire/plan.ts';
import { isHttp2, isStream } from '../../wire/protocols.ts';
import type { Connection, Done, SendOptions } from './connection.ts';
import { Http1Connection } from './http1.ts';
import { Http2Connection } from './http2.ts';
import { openStream } from './streams.ts';

/** `ended` hears how the server ended a connection with no request on it: with an error if a goodbye was due. */
export const connectionFor = (request: Request, address: Address, ended?: Done): Connection =>
  isHttp2(request) ? new Http2Connection(address, ended) : new Http1Connection(address, ended);

/** Sends one request on a connection of its own. A stream is opened and closed again. */
export function sendOnce(address: Address, request: Request, options: SendOptions, done: Done): void {
  if (!isStream(request)) return connectionFor(request, address).send(request, { ...options, last: true }, done);
  const opened = (reply: Reply): void => {
    close();
    done(reply);
  };
  const close = openStream(address, request, options.timeoutMs, opened, () => {});
}

export const ask = (address: Address, request: Request, options: SendOptions): Promise<Reply> =>
  new Promise((resolve) => sendOnce(address, request, options, resolve));
