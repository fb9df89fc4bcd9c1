import { expect, test } from 'vitest';
import { patient, request } from '../testing/plans.ts';
import { rawPod, webSocketPod } from '../testing/servers.ts';
import { openStream } from './streams.ts';

test.for([
  ['end', undefined],
  ['resetAndDestroy', 'cut'],
])('an event stream with no chunks that is ended by %s has the error %s', async ([how, error]) => {
  const pod = await rawPod((socket) => socket.write('HTTP/1.0 200 OK\r\n\r\ndata: hello\n\n'));
  const opened = () => pod.sockets[0][how]();
  const reply = await new Promise((ended) =>
    openStream(pod.address, request({ protocol: 'sse' }), patient.timeoutMs, opened, ended),
  );
  expect(reply.error).toBe(error);
});

test.for([
  [1001, {}],
  [1012, {}],
  [4000, {}],
  [1011, { error: 'status', detail: 'close-1011' }],
])('a WebSocket that is closed with %i ends with %j', async ([code, ending]) => {
  const { address, clients } = await webSocketPod();
  const opened = () => clients.forEach((client) => client.close(code));
  const reply = await new Promise((ended) =>
    openStream(address, request({ protocol: 'websocket' }), 30_000, opened, ended),
  );
  expect(reply).toEqual(ending);
});
