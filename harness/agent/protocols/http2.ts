import type { ClientHttp2Session, ClientHttp2Stream } from 'node:http2';
import { details } from '../../wire/outcomes.ts';
import { grpcHealthCheck } from '../../wire/protocols.ts';
import { mostHeaderBytes, originOf, type Address, type Reply, type Request } from '../../wire/plan.ts';
import { replyOfError, replyOfHeaders, type Connection, type Done, type SendOptions } from './connection.ts';
import { dial } from './dial.ts';
import { outgoing } from './outgoing.ts';

const [noError, refusedStream] = [0, 7];

/** HTTP/2, and gRPC on it. A gRPC client library would hide the very retries and reconnections that are measured. */
export class Http2Connection implements Connection {
  open = true;
  readonly #address: Address;
  readonly #ended: Done | undefined;
  #session: ClientHttp2Session | undefined;
  #streams = 0;
  #mostStreams = 100;
  #served = false;
  /** The last stream that the server's GOAWAY says it may have acted on. */
  #lastStream = Infinity;

  constructor(address: Address, ended?: Done) {
    this.#address = address;
    this.#ended = ended;
  }

  get free(): boolean {
    return this.open && !this.#session?.destroyed && !this.#session?.closed && this.#streams < this.#mostStreams;
  }

  send(request: Request, { timeoutMs, last, heldUntil }: SendOptions, done: Done): void {
    let stream: ClientHttp2Stream;
    try {
      stream = startStream((this.#session ??= this.#connect(request.headers.host)), outgoing(request), heldUntil);
    } catch (error) {
      if (this.#streams === 0) this.close();
      return done(replyOfError(error));
    }
    let reply: Reply | undefined;
    let failure: Reply | undefined;
    let grpcStatus: unknown;
    const keepsBody = request.expectBody !== undefined || request.path === grpcHealthCheck;
    const chunks: Buffer[] = [];
    const isComplete = watchForEnd(stream);
    const timer = setTimeout(() => {
      failure = { error: stream.pending ? 'unreachable' : 'timeout' };
      // A pod that has vanished never closes its connections, and this one would be used for ever.
      this.open = false;
      stream.destroy();
    }, timeoutMs);
    this.#streams++;
    stream
      .on('response', (headers) => {
        reply = replyOfHeaders(headers[':status']!, headers);
        grpcStatus = headers['grpc-status'];
      })
      .on('trailers', (trailers) => (grpcStatus = trailers['grpc-status']))
      .on('error', (error) => (failure ??= replyOfError(error)))
      .on('close', () => {
        clearTimeout(timer);
        this.#streams--;
        if (last || (!this.open && this.#streams === 0)) this.close();
        if (reply && isComplete()) {
          this.#served = true;
          const body = Buffer.concat(chunks);
          return done({
            ...(request.protocol === 'grpc' ? withGrpcStatus(request, reply, grpcStatus, body) : reply),
            ...(request.expectBody !== undefined && { body: body.toString() }),
            closing: !this.open,
          });
        }
        if (!reply && (stream.rstCode === refusedStream || stream.id! > this.#lastStream)) {
          return done({ error: 'cut', detail: details.refusedStream });
        }
        // HTTP/2 has no idle race: a server that closes says GOAWAY, and which streams it has not begun.
        done({ error: 'cut', ...failure });
      })
      .on('data', (chunk: Buffer) => keepsBody && chunks.push(chunk));
  }

  close(): void {
    this.open = false;
    this.#session?.destroy();
  }

  #connect(name: string | undefined): ClientHttp2Session {
    const ended = (goodbye: boolean): void => {
      // With streams in flight, it is they that fail.
      if (this.open && this.#served && (goodbye || this.#streams === 0)) {
        this.#ended?.(goodbye ? {} : { error: 'cut', detail: details.missingGoaway });
      }
      this.open = false;
    };
    const socket = dial(this.#address, name, 'h2');
    // Before the session's own listeners, which end its streams.
    for (const event of ['end', 'error', 'close']) socket.on(event, () => ended(false));
    return process
      .getBuiltinModule('node:http2')
      .connect(originOf(this.#address), {
        createConnection: () => socket,
        settings: { enablePush: false, maxHeaderListSize: mostHeaderBytes },
      })
      .on('remoteSettings', ({ maxConcurrentStreams = Infinity }) => (this.#mostStreams = maxConcurrentStreams))
      .on('goaway', (code, lastStream) => {
        this.#lastStream = lastStream;
        ended(code === noError);
      })
      .on('error', () => ended(false));
  }
}

function startStream(session: ClientHttp2Session, request: Request, heldUntil?: Promise<void>): ClientHttp2Stream {
  const grpc = request.protocol === 'grpc';
  const { host, ...headers } = request.headers;
  const body = grpc ? grpcFrame(request.body ?? '') : request.body;
  const stream = session.request(
    {
      ':method': request.method,
      ':path': request.path,
      ...(host && { ':authority': host }),
      ...(grpc && { 'content-type': 'application/grpc', te: 'trailers' }),
      ...headers,
    },
    { endStream: !body && !heldUntil },
  );
  if (heldUntil) {
    void heldUntil.then(() => stream.writable && stream.end(body));
    return stream;
  }
  return body ? stream.end(body) : stream;
}

/**
 * Tells whether the server has finished its reply. Node gives the same events when a reply is broken off with
 * RST_STREAM(NO_ERROR). All that differs is that the end of the data then comes after the stream has closed.
 */
function watchForEnd(stream: ClientHttp2Stream): () => boolean {
  let complete = false;
  const push = stream.push.bind(stream);
  stream.push = (chunk: unknown): boolean => {
    complete ||= chunk === null && !stream.closed;
    return push(chunk);
  };
  return () => complete;
}

function grpcFrame(base64: string): Buffer {
  const frame = Buffer.concat([Buffer.alloc(5), Buffer.from(base64, 'base64')]);
  frame.writeUInt32BE(frame.length - 5, 1);
  return frame;
}

/** After the frame's head comes field 1, whose value 1 is SERVING. A compressed frame is not read. */
const isServing = (frame: Buffer): boolean => frame[0] !== 0 || (frame[5] === 8 && frame[6] === 1);

function withGrpcStatus({ path }: Request, reply: Reply, grpcStatus: unknown, frame: Buffer): Reply {
  if (reply.status !== 200) return { error: 'status', ...reply };
  if (grpcStatus === '0')
    return path !== grpcHealthCheck || isServing(frame) ? reply : { error: 'status', detail: details.notServing };
  return typeof grpcStatus === 'string' ? { error: 'status', detail: `grpc-${grpcStatus}` } : { error: 'cut' };
}
