import { once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { easing } from './easing.ts';
import { startLoad } from './load.ts';
import { dial } from './protocols/dial.ts';
import { fake, grpcCall, planFor, request, scene, until } from './testing/plans.ts';
import { closedAddress, grpcPod, http2Pod, httpPod } from './testing/servers.ts';
import { gatewayPorts } from '../wire/plan.ts';

test('every request is accounted for once, whatever becomes of it', async () => {
  const fates = new Map();
  const arrivals = [];
  const pod = await httpPod(({ url, socket }, reply) => {
    const fate = arrivals.push(url.slice(1)) % 5;
    fates.set(url.slice(1), fate < 2);
    if (fate === 0) reply.end();
    else if (fate === 1) setTimeout(() => reply.setHeader('connection', 'close').end(), 30);
    else if (fate === 2) reply.writeHead(500).end();
    else if (fate === 3) socket.resetAndDestroy();
    else reply.write('part', () => socket.destroy());
  });
  const { endpoints, recorder, count } = scene(pod);
  const requests = [request({ method: 'POST', path: '/{{key}}', ledger: true })];
  const plan = planFor(pod.address, { requests, rate: 1000, routes: ['new', 'kept'] });
  const { stop } = startLoad(plan, endpoints, recorder);
  await until(() => arrivals.length >= 300);
  const writes = (await stop()).filter(({ key, acknowledged }) => acknowledged || fates.has(key));

  expect(fates.size).toBe(arrivals.length);
  expect(new Map(writes.map(({ key, acknowledged }) => [key, acknowledged]))).toEqual(fates);
  expect(count('served')).toBe([...fates.values()].filter(Boolean).length);
  expect(count('served') + count('failed')).toBe(arrivals.length);
});

test('requests that cannot be written neither crash the load nor hold up its stop', async () => {
  const pod = await httpPod((_, reply) => reply.end());
  gatewayPorts.http = gatewayPorts.http2 = pod.address.port;
  const { endpoints, recorder, count, all } = scene(pod);
  const requests = ['http', 'http2', 'grpc', 'websocket', 'sse'].map((protocol) =>
    request({ protocol, headers: { 'a b': 'c' } }),
  );
  const { stop } = startLoad(
    planFor(pod.address, { requests, routes: ['new', 'kept', 'gateway'] }),
    endpoints,
    recorder,
  );
  await until(() => count('failed') >= 60);
  await stop();
  expect(new Set(all('failed').map(({ error }) => error))).toEqual(new Set(['invalid']));
});

test('a close that came while the agent stood still costs no POST', async () => {
  const pod = await httpPod((_, reply) => reply.end());
  const { endpoints, recorder, count } = scene(pod);
  const plan = planFor(pod.address, { requests: [request({ method: 'POST' })], routes: ['kept'], rate: 100 });
  const { stop } = startLoad(plan, endpoints, recorder);
  await until(() => count('served') > 0);
  do await new Promise(setImmediate);
  while (recorder.inFlightTo('127.0.0.1') > 0);
  pod.server.closeIdleConnections();
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 30);
  const before = count('served');
  await until(() => count('served') > before + 3);
  await stop();
  expect(count('failed')).toBe(0);
});

test('a gateway that is down leaves requests unsent, and blames no pod', async () => {
  gatewayPorts.http = closedAddress.port;
  const { endpoints, recorder, count } = scene({ address: closedAddress });
  const { stop } = startLoad(planFor(closedAddress, { routes: ['gateway'], bulkRate: 10 }), endpoints, recorder);
  await until(() => count('unsent') >= 20);
  await stop();
  expect(count('failed')).toBe(0);
});

/** Of 100 probes, those admitted to a pod that has a queue, to a sound one and to either, and then the count of the eased. */
async function withHungPod(fields, isReady) {
  const released = Promise.withResolvers();
  const hung = await httpPod((_, reply) => void released.promise.then(() => reply.end()), { host: '::1' });
  const sound = await httpPod((_, reply) => reply.end(), { host: '127.0.0.1', port: hung.address.port });
  const state = scene(hung, sound);
  const admits = easing(planFor(sound.address, fields), state.endpoints, state.recorder);
  const { stop } = startLoad(planFor(sound.address, { routes: ['kept'] }), state.endpoints, state.recorder);
  await until(() => state.recorder.inFlightTo('::1') >= 16);
  if (!isReady) state.ready(sound);
  const admitted = (pod) => Array.from({ length: 100 }, () => admits(pod)).filter(Boolean).length;
  const shares = [admitted('::1'), admitted('127.0.0.1'), admitted()];
  released.resolve();
  await stop();
  return [...shares, state.count('eased')];
}

test.for([
  ['a pod that is far behind gets a tenth, and no other gets less', { easeAfterMs: 1 }, true, [10, 100, 100, 90]],
  ['one that is not yet so far behind gets all', { easeAfterMs: 60_000 }, true, [100, 100, 100, 0]],
  ['one that is stopping gets all', { easeAfterMs: 1 }, false, [100, 100, 100, 0]],
  ["the user's own rate is never eased", {}, true, [100, 100, 100, 0]],
])('%s', async ([, fields, isReady, shares]) => {
  expect(await withHungPod(fields, isReady)).toEqual(shares);
});

test('a pod that leaves a connection unaccepted for 1.2 s is eased, until it accepts', async () => {
  const pod = await httpPod(() => {});
  const { endpoints, recorder } = scene(pod);
  const admits = easing(planFor(pod.address, { easeAfterMs: 60_000 }), endpoints, recorder);
  const admitted = () => Array.from({ length: 100 }, () => admits(pod.address.host)).filter(Boolean).length;
  for (let queued = 0; queued < 16; queued++) recorder.sending(pod.address.host, () => {});
  fake('setTimeout', 'clearTimeout');
  const socket = dial(pod.address, undefined, 'http/1.1');
  const shares = [1199, 1].map((ms) => (vi.advanceTimersByTime(ms), admitted()));
  await once(socket, 'connect');
  socket.destroy();
  expect([...shares, admitted()]).toEqual([100, 10, 100]);
});

test('each port gets its share, and its entries name it', async () => {
  const [main, other] = [
    await httpPod((_, reply) => reply.end()),
    await httpPod((_, reply) => reply.writeHead(500).end()),
  ];
  const { endpoints, recorder, count, all } = scene(main);
  const otherPorts = [planFor(other.address, { requests: [request({ port: 81 })] })];
  const { stop } = startLoad(planFor(main.address, { otherPorts }), endpoints, recorder);
  await until(() => count('failed') >= 20);
  await stop();
  expect([all('served'), all('failed')].map((entries) => new Set(entries.map(({ port }) => port)))).toEqual([
    new Set([undefined]),
    new Set([81]),
  ]);
  expect(Math.abs(count('served') - count('failed'))).toBeLessThanOrEqual(2);
});

test.for([
  ['http', (body) => httpPod((_, reply) => reply.end(body))],
  ['http2', (body) => http2Pod((stream) => (stream.respond(), stream.end(body)))],
])('on %s, a 200 without the expected text fails', async ([protocol, start]) => {
  const errors = [];
  for (const body of ['{"data":42}', '{"errors":[]}']) {
    const pod = await start(body);
    const { endpoints, recorder, count, all } = scene(pod);
    const { stop } = startLoad(
      planFor(pod.address, { requests: [request({ protocol, expectBody: 'data' })] }),
      endpoints,
      recorder,
    );
    await until(() => count('served') + count('failed') >= 4);
    await stop();
    errors.push([...new Set(all('failed').map(({ error }) => error))]);
  }
  expect(errors).toEqual([[], ['body']]);
});

test.for([
  ['its header', { keepAliveTimeout: 5000 }, () => {}, (ms) => ms === 5000],
  [
    'a connection that it closes',
    { keepAliveTimeout: 0 },
    (socket) => setTimeout(() => socket.end(), 50),
    (ms) => ms >= 40,
  ],
])("a server's idle timeout is found from %s", async ([, options, afterCheck, isRight]) => {
  const pod = await httpPod(({ url, socket }, reply) => reply.end(() => url === '/check' && afterCheck(socket)));
  Object.assign(pod.server, options);
  const { endpoints, recorder, all } = scene(pod);
  const found = () => all('observation').find(({ of }) => of === 'idleTimeout');
  const { stop } = startLoad(planFor(pod.address, { check: request({ path: '/check' }) }), endpoints, recorder);
  await until(found);
  await stop();
  expect(found().value).toSatisfy(isRight);
});

/** Ends the first of two pods under load on kept connections, once it has left the endpoints. */
async function shutDown(start, sent, end) {
  const leaving = await start({ host: '::1' });
  const staying = await start({ host: '127.0.0.1', port: leaving.address.port });
  const state = scene(leaving, staying);
  const plan = planFor(staying.address, { requests: [sent], rate: 1000 });
  const { stop } = startLoad(plan, state.endpoints, state.recorder);
  await until(() => state.count('served', ({ pod }) => pod === '::1') >= 10);
  state.ready(staying);
  await end(leaving);
  const before = state.count('served');
  await until(() => state.count('served') > before + 50);
  await stop();
  return state;
}

const slowGrpc = (at) => grpcPod((call, done) => setTimeout(() => done(null, call.request), 20), at);

async function slowHttp2(at) {
  const sessions = [];
  const pod = await http2Pod(
    (stream) => setTimeout(() => stream.destroyed || (stream.respond(), stream.end('ok')), 20),
    at,
  );
  pod.server.on('session', (session) => sessions.push(session));
  return { ...pod, sessions };
}

test.for([
  ['gRPC', slowGrpc, grpcCall, ({ server }) => new Promise((done) => server.tryShutdown(done))],
  [
    'HTTP/2',
    slowHttp2,
    request({ protocol: 'http2', method: 'POST', body: 'x' }),
    ({ sessions }) => Promise.all(sessions.map((session) => new Promise((done) => session.close(done)))),
  ],
])('a %s server that drains passes', async ([, start, sent, end]) => {
  const { all, count } = await shutDown(start, sent, end);
  expect(all('failed').filter(({ retry }) => retry !== 'succeeded')).toEqual([]);
  expect(count('goodbye')).toBeGreaterThan(0);
});

test.for([
  ['gRPC', slowGrpc, grpcCall, ({ server }) => server.forceShutdown()],
  ['HTTP/2', slowHttp2, request({ protocol: 'http2', method: 'POST' }), ({ kill }) => kill()],
])('a %s server that cuts fails', async ([, start, sent, end]) => {
  const { all } = await shutDown(start, sent, end);
  expect(new Set(all('failed').map(({ pod, error }) => `${pod} ${error}`))).toEqual(new Set(['::1 cut']));
});
