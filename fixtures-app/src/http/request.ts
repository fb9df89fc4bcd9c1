import type { IncomingMessage } from 'node:http';
import type { NewOrder } from '../orders/store.ts';

/** The client's mistake, with the status that says so. */
export class RequestError extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

const maxBodyBytes = 4096;

export function checkedText(name: string, value: unknown): string {
  if (typeof value === 'string' && /^[ -~]{1,200}$/.test(value)) return value;
  throw new RequestError(400, `${name} must be 1 to 200 printable ASCII characters`);
}

export function decodeSegment(segment: string): string {
  try {
    return decodeURIComponent(segment);
  } catch {
    throw new RequestError(400, 'the URL is malformed');
  }
}

export async function readNewOrder(request: IncomingMessage): Promise<NewOrder> {
  const body = await readJson(request);
  const key = request.headers['idempotency-key'];
  return {
    sku: checkedText('sku', body instanceof Object && 'sku' in body && body.sku),
    key: key === undefined ? null : checkedText('Idempotency-Key', key),
  };
}

async function readJson(request: IncomingMessage): Promise<unknown> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  // An oversized body is read to its end and dropped, so that the connection can still carry the reply.
  for await (const chunk of request as AsyncIterable<Buffer>) {
    bytes += chunk.length;
    if (bytes <= maxBodyBytes) chunks.push(chunk);
  }
  if (bytes > maxBodyBytes) throw new RequestError(413, `the body must be at most ${maxBodyBytes} bytes`);
  try {
    return JSON.parse(Buffer.concat(chunks).toString());
  } catch {
    throw new RequestError(400, 'the body must be JSON');
  }
}
