import type { Socket } from 'node:net';
import { details } from '../../wire/outcomes.ts';
import { mostHeaderBytes, originOf, type Address, type Reply, type Request } from '../../wire/plan.ts';
import { replyOfError, replyOfHeaders, type Done } from './connection.ts';
import { dial } from './dial.ts';
import { outgoing } from './outgoing.ts';

/** Opens a long-lived connection, and gives the function that hangs up. `ended` gets an error for a cut. */
type Opener = (address: Address, request: Request, opened: Done, ended: Done) => Promise<() => void>;

/** Normal, going away, no code given, restarting and try again later. From 3000 up, codes are the application's own. */
const goodbyeCodes = new Set([1000, 1001, 1005, 1012, 1013]);

function replyOfClose(code: number): Reply {
  // 1006 is never sent: it stands for a connection that ended with no close frame.
  if (code === 1006) return { error: 'cut', detail: details.missingGoodbye };
  return goodbyeCodes.has(code) || code >= 3000 ? {} : { error: 'status', detail: `close-${code}` };
}

const openWebSocket: Opener = async (address, { path, headers, body }, opened, ended) => {
  const { WebSocket } = await import('ws');
  const createConnection = (): Socket => dial(address, headers.host, 'http/1.1');
  const socket = new WebSocket(originOf(address) + path, { createConnection, headers, perMessageDeflate: false });
  socket
    .on('unexpected-response', (_, response) => opened(replyOfHeaders(response.statusCode!, response.headers)))
    .on('error', (error) => opened(replyOfError(error)))
    .on('open', () => {
      if (body) socket.send(body);
      socket.on('close', (code) => ended(replyOfClose(code)));
      opened({ status: 101 });
    });
  return () => (socket.readyState === socket.OPEN ? socket.close(1000) : socket.terminate());
};

const openEventStream: Opener = async (address, { method, path, headers, body }, opened, ended) => {
  const request = process.getBuiltinModule('node:http').request({
    host: address.host,
    port: address.port,
    method,
    path,
    // Asked to close, some servers end the stream by closing, which could not be told from a cut.
    headers: { accept: 'text/event-stream', connection: 'keep-alive', ...headers },
    createConnection: () => dial(address, headers.host, 'http/1.1'),
    maxHeaderSize: mostHeaderBytes,
  });
  const cut = (): void => ended({ error: 'cut', detail: details.missingGoodbye });
  request
    .on('response', (response) => {
      // A stream that has no chunks counts as complete even after a reset.
      request.on('error', cut);
      response
        .on('error', () => {})
        .on('close', () => (response.complete ? ended({}) : cut()))
        .resume();
      opened(replyOfHeaders(response.statusCode!, response.headers));
    })
    .on('error', (error) => opened(replyOfError(error)))
    .end(body);
  return () => request.destroy();
};

/**
 * Opens a WebSocket or an event stream, and gives the function that closes it quietly, which is due even after a
 * failure. Until then `opened` is called once, and after a success `ended` is.
 */
export function openStream(
  address: Address,
  request: Request,
  timeoutMs: number,
  opened: Done,
  ended: Done,
): () => void {
  let state: 'opening' | 'open' | 'closed' = 'opening';
  const close = (): void => {
    state = 'closed';
    clearTimeout(timer);
    void opening.then((hangUp) => hangUp?.());
  };
  const settle = (reply: Reply): void => {
    if (state !== 'opening') return;
    clearTimeout(timer);
    state = 'open';
    opened(reply);
  };
  const end = (reply: Reply): void => {
    if (state !== 'open') return;
    close();
    ended(reply);
  };
  const timer = setTimeout(() => settle({ error: 'timeout' }), timeoutMs);
  const open = request.protocol === 'websocket' ? openWebSocket : openEventStream;
  const opening = open(address, outgoing(request), settle, end).catch((error: unknown) => settle(replyOfError(error)));
  return close;
}
