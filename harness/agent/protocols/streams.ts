import { request as httpRequest } from 'node:http';
import { request as httpsRequest, type RequestOptions } from 'node:https';
import { WebSocket, type ClientOptions } from 'ws';
import { originOf, type Address, type Reply, type Request } from '../plan.ts';
import { replyOfError, replyOfHeaders, type Done } from './connection.ts';

/** Opens a long-lived connection. `opened` is called once; after a success, `ended` is, with an error for a cut. */
type Opener = (url: string, options: RequestOptions, request: Request, opened: Done, ended: Done) => () => void;

const openWebSocket: Opener = (url, options, { headers, body }, opened, ended) => {
  const socket = new WebSocket(url, { ...options, headers, perMessageDeflate: false } as ClientOptions);
  socket
    .on('unexpected-response', (_, response) => opened(replyOfHeaders(response.statusCode!, response.headers)))
    .on('error', (error) => opened(replyOfError(error)))
    .on('open', () => {
      if (body) socket.send(body);
      // 1006 is never sent: it stands for a connection that ended with no close frame.
      socket.on('close', (code) => ended(code === 1006 ? { error: 'cut', detail: 'no close frame' } : {}));
      opened({ status: 101 });
    });
  return () => (socket.readyState === socket.OPEN ? socket.close(1000) : socket.terminate());
};

const openEventStream: Opener = (url, dialling, { method, headers, body }, opened, ended) => {
  const options = { ...dialling, method, headers: { accept: 'text/event-stream', ...headers } };
  const request = (url.startsWith('https') ? httpsRequest : httpRequest)(url, options, (response) => {
    response
      .on('error', () => {})
      .on('close', () => ended(response.complete ? {} : { error: 'cut', detail: 'no end of stream' }))
      .resume();
    opened(replyOfHeaders(response.statusCode!, response.headers));
  });
  request.on('error', (error) => opened(replyOfError(error))).end(body);
  return () => request.destroy();
};

/** Opens a WebSocket or an event stream, and gives the function that closes it quietly. */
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
    hangUp();
  };
  const settle = (reply: Reply): void => {
    if (state !== 'opening') return;
    clearTimeout(timer);
    state = 'open';
    if (reply.error || reply.status! >= 300) close();
    opened(reply);
  };
  const timer = setTimeout(() => settle({ error: 'timeout' }), timeoutMs);
  const open = request.protocol === 'websocket' ? openWebSocket : openEventStream;
  const dialling = { rejectUnauthorized: false, localPort: address.localPort };
  const hangUp = open(
    originOf(address) + request.path,
    dialling,
    request,
    settle,
    (reply) => state === 'open' && ended(reply),
  );
  return close;
}
