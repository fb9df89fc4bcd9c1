import { HTTPParser } from 'http-parser-js';
import { details } from '../../wire/outcomes.ts';
import { hostPort, mostHeaderBytes, type Address, type Reply, type Request } from '../../wire/plan.ts';
import { replyOfHeaders } from './connection.ts';
import { outgoing } from './outgoing.ts';

// An import would also load Node's fetch, which takes longer than the rest of the agent's start.
const http: typeof import('node:http') = process.getBuiltinModule('node:http');
// As ASCII, a byte such as 0x8D would lose its top bit and become a line break.
HTTPParser.encoding = 'latin1' as 'ascii';
HTTPParser.maxHeaderSize = mostHeaderBytes;
const mostBodyBytes = 8 << 20;
const malformed = (code: string): Error => Object.assign(new Error(), { code });

/** A request as it is written, one character to a byte. It throws if the path or a header could break out of its place. */
export function requestText(request: Request, { host, port }: Address, last: boolean): string {
  const { method, path, headers, body = '' } = outgoing(request);
  if (/[^!-\u00FF]/.test(path)) throw malformed('ERR_UNESCAPED_CHARACTERS');
  let text = `${method} ${path} HTTP/1.1\r\n`;
  if (!headers.host) text += `host: ${hostPort(host, port).replace(/:(80|443)$/, '')}\r\n`;
  for (const [name, value] of Object.entries(headers)) {
    http.validateHeaderName(name);
    http.validateHeaderValue(name, value);
    text += `${name}: ${value}\r\n`;
  }
  const bytes = body && Buffer.from(body).toString('latin1');
  if (bytes || /^(POST|PUT|PATCH)$/.test(method)) text += `content-length: ${bytes.length}\r\n`;
  return `${text}connection: ${last ? 'close' : 'keep-alive'}\r\n\r\n${bytes}`;
}

type Head = Parameters<InstanceType<typeof HTTPParser>[typeof HTTPParser.kOnHeadersComplete]>[0];

/** Reads one reply, past any interim ones. */
export class ReplyReader {
  /** Set once its head has come. */
  reply: Reply | undefined;
  begun = false;
  complete = false;
  isEventStream = false;
  /** For how long the server will take another request on this connection. */
  keepsMs = 0;
  readonly #parser = new HTTPParser(HTTPParser.RESPONSE);
  readonly #chunks: Buffer[] | undefined;
  #bytes = 0;

  constructor(method: string, keepBody = false) {
    if (keepBody) this.#chunks = [];
    this.#parser[HTTPParser.kOnHeadersComplete] = (head) => this.#head(head, method);
    this.#parser[HTTPParser.kOnBody] = (chunk, _, length) => this.#body(chunk, length);
    this.#parser[HTTPParser.kOnMessageComplete] = () => void (this.complete = this.reply !== undefined);
  }

  /** Throws at what is not HTTP. */
  read(buffer: Buffer, length: number): void {
    // The parser would wait for the end of a line, which TLS and HTTP/2 never send.
    if (!this.begun && !/[H\r\n]/.test(String.fromCharCode(buffer[0]!))) throw malformed('HPE_INVALID_CONSTANT');
    this.begun = true;
    const result = this.#parser.execute(buffer, 0, length);
    if (typeof result === 'number' || this.complete) return;
    throw /header size/.test(result.message) ? malformed(details.headersTooLarge) : result;
  }

  /** The server has closed, which ends a body that has no length. */
  end(): void {
    this.#parser.finish();
  }

  get body(): string | undefined {
    return this.#chunks && Buffer.concat(this.#chunks).toString();
  }

  /** Gives 1 for a reply with no body, whatever its headers say. */
  #head({ statusCode: status, headers: list, shouldKeepAlive }: Head, method: string): number {
    if (status < 200 || this.complete) return 1;
    const headers: Record<string, string> = {};
    for (let index = 0; index < list.length; index += 2) headers[list[index]!.toLowerCase()] = list[index + 1]!;
    this.reply = replyOfHeaders(status, headers);
    this.reply.closing = /close/i.test(headers.connection ?? '');
    if (this.#chunks && headers['set-cookie'])
      this.reply.cookies = list.filter((_, index) => index % 2 === 1 && /^set-cookie$/i.test(list[index - 1] ?? ''));
    const server = headers['x-powered-by'] ?? headers.server;
    if (server) this.reply.server = server;
    this.isEventStream = headers['content-type']?.startsWith('text/event-stream') ?? false;
    const seconds = /timeout=(\d+)/.exec(headers['keep-alive'] ?? '')?.[1];
    this.keepsMs = shouldKeepAlive ? Number(seconds ?? Infinity) * 1000 : 0;
    if (seconds) this.reply.keepsMs = this.keepsMs;
    return Number(method === 'HEAD' || status === 204 || status === 304);
  }

  #body(chunk: Buffer, length: number): void {
    // The parser takes any text for a length, and would go backwards for a negative one.
    if (!(length > 0)) throw malformed('HPE_INVALID_CONTENT_LENGTH');
    if (this.#chunks && (this.#bytes += length) < mostBodyBytes) this.#chunks.push(Buffer.from(chunk));
  }
}
