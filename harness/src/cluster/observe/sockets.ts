import type { Api } from '../api/api.ts';
import { outputOf, type ContainerRef } from './inspect.ts';

/** The kernel's tables of a pod's sockets. Its containers share their network, so any that has `cat` can tell. */
export const socketTables = (api: Api, container: ContainerRef): Promise<string> =>
  outputOf(api, container, ['cat', ...['tcp', 'tcp6', 'udp', 'udp6', 'unix'].map((table) => `/proc/net/${table}`)]);

/** Whether any socket is on loopback, joins the pod's address to itself, or has a path. The Unix table comes last. */
export function hasInternalSockets(tables: string): boolean | undefined {
  const [internet = '', unix] = tables.split(/^Num +RefCount.*$/m);
  if (unix === undefined) return undefined;
  // Addresses are in hex, with each word's bytes reversed.
  const isInternal = ([, local = '', remote]: string[]): boolean =>
    /^(0{16}FFFF0000)?\w{6}7F$|^0{24}01000000$/.test(local) || (local === remote && /[^0]/.test(local));
  return internet.matchAll(/^ *\d+: (\w+):\w+ (\w+):/gm).some(isInternal) || / [/@]\S/.test(unix);
}

/** How many connections to a port are established, which is state 01. */
export const connectionsTo = (port: number, tables: string): number =>
  [...tables.matchAll(/^ *\d+: \w+:(\w+) \w+:\w+ 01\b/gm)].filter(([, local]) => Number(`0x${local}`) === port).length;
