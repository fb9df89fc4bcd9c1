import { connect, isIP, type Socket } from 'node:net';
import type { SecureContext } from 'node:tls';
import type { Address } from '../../wire/plan.ts';

/** A vanished address hangs. This outlasts two lost SYNs. */
const connectTimeoutMs = 3500;
/** By now the first retry of the SYN was lost too, as when the server's accept queue is full. */
const overdueMs = 1200;

const overdueHosts = new Map<Socket, string>();

/** Whether a connection to this host is overdue, and will soon time out. */
export const isConnectOverdue = (host: string): boolean => overdueHosts.values().some((each) => each === host);

/** Each read is dealt with before the next is made, so all sockets share it. */
const buffer = Buffer.allocUnsafe(1 << 16);

let secureContext: SecureContext | undefined;

/**
 * Opens a socket. `name` is the request's Host header, which a TLS server may choose its certificate by. `read` takes
 * the place of the socket's stream, which costs more, and must copy what it keeps.
 */
export function dial(
  address: Address,
  name: string | undefined,
  protocol: 'http/1.1' | 'h2',
  read?: (bytes: Buffer, length: number) => void,
): Socket {
  // Whoever reads the socket itself also closes it.
  const allowHalfOpen = read !== undefined;
  const { host, port, localPort, ip = host } = address;
  const onread =
    read && !address.tls ? { buffer, callback: (length: number) => (read(buffer, length), true) } : undefined;
  const plain = connect({ host: ip, port, localPort, noDelay: true, onread, allowHalfOpen });
  let timer = setTimeout(() => {
    overdueHosts.set(plain, host);
    timer = setTimeout(
      () => plain.connecting && socket.destroy(Object.assign(new Error(), { code: 'ETIMEDOUT' })),
      connectTimeoutMs - overdueMs,
    );
  }, overdueMs);
  const settled = (): void => {
    clearTimeout(timer);
    overdueHosts.delete(plain);
  };
  plain.on('connect', settled).on('close', settled);
  const socket = address.tls ? secure(plain, name?.replace(/:\d+$/, '') ?? host, protocol) : plain;
  return read && !onread ? socket.on('data', (bytes: Buffer) => read(bytes, bytes.length)) : socket;
}

function secure(socket: Socket, name: string, protocol: string): Socket {
  const tls = process.getBuiltinModule('node:tls');
  return tls.connect({
    socket,
    servername: isIP(name) || name.startsWith('[') ? undefined : name,
    ALPNProtocols: [protocol],
    // Pods are dialled by address, which no certificate names.
    rejectUnauthorized: false,
    secureContext: (secureContext ??= tls.createSecureContext({ ca: [] })),
  });
}
