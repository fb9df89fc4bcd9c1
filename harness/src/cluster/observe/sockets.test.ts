import { expect, test } from 'vitest';
import { connectionsTo, hasInternalSockets } from './sockets.ts';

const tables = (row, path = '') =>
  `  sl  local_address rem_address   st\n   0: 00000000:1F90 00000000:0000 0A\n   1: ${row} 01\n` +
  `Num       RefCount Protocol Flags    Type St Inode Path\n0000000000000000: 00000003 00000000 00000000 0001 03 9 ${path}\n`;
const client = '0500F40A:1F90 0600F40A:9C40';

test.for([
  ['a client from outside', tables(client), false],
  ['loopback', tables('0100007F:2328 00000000:0000'), true],
  ['loopback on IPv6', tables(`${'0'.repeat(24)}01000000:2328 ${'0'.repeat(32)}:0000`), true],
  ["the pod's own address", tables('0500F40A:9C40 0500F40A:2328'), true],
  ['a Unix socket', tables(client, '/run/db.sock'), true],
  ['no cat', '', undefined],
])('with %s, whether containers can reach each other is read', ([, text, internal]) => {
  expect(hasInternalSockets(text)).toBe(internal);
});

test.for([
  ['a client', tables(client), 1],
  ['a client on IPv6', tables(`${'0'.repeat(16)}FFFF00000500F40A:1F90 ${'0'.repeat(16)}FFFF00000600F40A:9C40`), 1],
  ['a client that has left', tables(client).replace(' 01\n', ' 08\n'), 0],
  ["a call to another pod's port of that number", tables('0500F40A:9C40 0600F40A:1F90'), 0],
  ['no cat', '', 0],
])('with %s, the connections to a port are counted', ([, text, count]) => {
  expect(connectionsTo(8080, text)).toBe(count);
});
