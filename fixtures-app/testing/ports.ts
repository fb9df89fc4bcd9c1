import { once } from 'node:events';
import { createServer } from 'node:net';

export async function freePort() {
  await using server = createServer().listen(0);
  await once(server, 'listening');
  return server.address().port;
}
