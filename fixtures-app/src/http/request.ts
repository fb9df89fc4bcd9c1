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

const isLabel = (value: unknown): value is string => typeof value === 'string' && /^[ -~]{1,200}$/.test(value);

export async function readNewOrder(request: IncomingMessage): Promise<NewOrder> {
  const body = await readJson(request);
  const sku = body instanceof Object && 'sku' in body ? body.sku : undefined;
  const key = request.headers['idempotency-key'] ?? null;
  if (!isLabel(sku)) throw new RequestError(400, 'sku must be 1 to 200 printable ASCII characters');
  if (key !== null && !isLabel(key)) {
    throw new RequestError(400, 'Idempotency-Key must be 1 to 200 printable ASCII characters');
  }
  return { sku, key };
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
