import { connect, constants, type ClientHttp2Session, type SecureClientSessionOptions } from 'node:http2';
import { originOf, type Address, type Reply, type Request } from '../plan.ts';
import { replyOfError, replyOfHeaders, type Connection, type Done, type SendOptions } from './connection.ts';

/** HTTP/2, and gRPC on it. A gRPC client library would hide the very retries and reconnections that are measured. */
export class Http2Connection implements Connection {
  open = true;
  #streams = 0;
  #served = false;
  readonly #session: ClientHttp2Session;

  constructor(address: Address) {
    const ended = (): void => void (this.open = false);
    this.#session = connect(originOf(address), {
      rejectUnauthorized: false,
      localPort: address.localPort,
    } as SecureClientSessionOptions);
    this.#session.on('goaway', ended).on('close', ended).on('error', ended);
  }

  get free(): boolean {
    const limit = this.#session.remoteSettings.maxConcurrentStreams ?? 100;
    return this.open && !this.#session.destroyed && !this.#session.closed && this.#streams < limit;
  }

  send(request: Request, { timeoutMs, last }: SendOptions, done: Done): void {
    const grpc = request.protocol === 'grpc';
    const { host, ...headers } = request.headers;
    const stream = this.#session.request(
      {
        ':method': request.method,
        ':path': request.path,
        ...(host && { ':authority': host }),
        ...(grpc && { 'content-type': 'application/grpc', te: 'trailers' }),
        ...headers,
      },
      { endStream: false },
    );
    let reply: Reply | undefined;
    let failure: Reply | undefined;
    let grpcStatus: unknown;
    const timer = setTimeout(() => {
      failure = { error: this.#session.connecting ? 'unreachable' : 'timeout' };
      stream.destroy();
    }, timeoutMs);
    this.#streams++;
    stream
      .on('response', (replyHeaders) => {
        reply = replyOfHeaders(replyHeaders[':status']!, replyHeaders);
        grpcStatus = replyHeaders['grpc-status'];
      })
      .on('trailers', (trailers) => (grpcStatus = trailers['grpc-status']))
      .on('error', (error) => (failure ??= replyOfError(error)))
      .on('close', () => {
        clearTimeout(timer);
        this.#streams--;
        if (!reply || stream.rstCode !== constants.NGHTTP2_NO_ERROR) failure ??= { error: 'cut' };
        const result = failure ?? (grpc ? withGrpcStatus(reply!, grpcStatus) : reply!);
        const refused = stream.rstCode === constants.NGHTTP2_REFUSED_STREAM;
        const unanswered = !reply && (this.#served || refused);
        this.#served = true;
        done({ ...result, closing: !this.open, unanswered, ...(refused && { detail: 'REFUSED_STREAM' }) });
        if (last) this.close();
      })
      .resume()
      .end(grpc ? grpcFrame(request.body ?? '') : request.body);
  }

  close(): void {
    this.open = false;
    this.#session.destroy();
  }
}

function grpcFrame(base64: string): Buffer {
  const frame = Buffer.concat([Buffer.alloc(5), Buffer.from(base64, 'base64')]);
  frame.writeUInt32BE(frame.length - 5, 1);
  return frame;
}

function withGrpcStatus(reply: Reply, grpcStatus: unknown): Reply {
  if (reply.status !== 200 || grpcStatus === '0') return reply;
  return typeof grpcStatus === 'string' ? { error: 'status', detail: `grpc-${grpcStatus}` } : { error: 'cut' };
}
