import type { HeldOutcome } from '../../wire/outcomes.ts';
import type { Address, Request } from '../../wire/plan.ts';
import { isHttp2 } from '../../wire/protocols.ts';
import { dial } from './dial.ts';
import { requestText } from './http1-wire.ts';
import { Http2Connection } from './http2.ts';

export type HalfSentOutcome = Exclude<HeldOutcome, 'answered-after-close'>;

/** Bodies that frameworks read before they route, even on a GET: JSON in Express, and a form in Spring. */
const bodies = {
  'application/json': '{}',
  'multipart/form-data; boundary=b': '--b\r\ncontent-disposition: form-data; name="a"\r\n\r\n\r\n--b--',
};

/** A proxy in the pod answers by itself when the application behind it has gone, which shows no drain. */
const isFromProxy = (reply: Buffer): boolean => /^HTTP\/1\.\d 50[24]/.test(reply.toString('latin1', 0, 12));

/** A server that has only shut its own side may be waiting for ours, and so is not yet gone. */
const lingerMs = 250;

/**
 * Sends the first part of a request now, and the rest on `release`. Servers differ in what they count as in flight, so
 * on HTTP/1.1 there are several: one with its headers left open, and others with the last byte of a body held back.
 */
export function sendHalf(
  address: Address,
  request: Request,
  release: Promise<void>,
  timeoutMs: number,
): Promise<HalfSentOutcome>[] {
  if (isHttp2(request)) return [onHttp2(address, request, release, timeoutMs)];
  return [
    onHttp1(address, request, '\r\n'.length, release, timeoutMs),
    ...Object.entries(bodies).map(([type, body]) =>
      onHttp1(
        address,
        { ...request, headers: { ...request.headers, 'content-type': type }, body },
        1,
        release,
        timeoutMs,
      ),
    ),
  ];
}

function onHttp1(address: Address, request: Request, heldBytes: number, release: Promise<void>, timeoutMs: number) {
  // Asked to close, Go answers without waiting for the body.
  const text = requestText(request, address, false);
  return new Promise<HalfSentOutcome>((resolve) => {
    const end = (outcome: HalfSentOutcome, afterMs = 0): void => {
      resolve(outcome);
      clearTimeout(timer);
      setTimeout(() => socket.destroy(), afterMs);
    };
    const timer = setTimeout(end, timeoutMs, 'timeout');
    const socket = dial(address, request.headers.host, 'http/1.1', (bytes) =>
      end(isFromProxy(bytes) ? 'reset' : 'answered'),
    )
      .on('error', () => end('reset'))
      .on('end', () => end('dropped', lingerMs));
    socket.write(text.slice(0, -heldBytes), 'latin1');
    void release.then(() => socket.writable && socket.write(text.slice(-heldBytes), 'latin1'));
  });
}

function onHttp2(address: Address, request: Request, heldUntil: Promise<void>, timeoutMs: number) {
  return new Promise<HalfSentOutcome>((resolve) =>
    new Http2Connection(address).send(request, { timeoutMs, heldUntil, last: true }, ({ error, detail }) => {
      if (error === undefined || error === 'status') resolve('answered');
      else resolve(error === 'timeout' ? 'timeout' : error === 'cut' && !detail ? 'dropped' : 'reset');
    }),
  );
}
