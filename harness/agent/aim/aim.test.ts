import { once } from 'node:events';
import { expect, test } from 'vitest';
import { startLoad } from '../load.ts';
import { PodPoller } from '../pod-poller.ts';
import { gatewayPorts } from '../../wire/plan.ts';
import { grpcCall, planFor, request, scene, until } from '../testing/plans.ts';
import { grpcPod, httpPod } from '../testing/servers.ts';

const quick = (at, state = {}) =>
  httpPod((_, reply) => reply.writeHead(200, state.draining ? { connection: 'close' } : {}).end(), at);

/** Aims at the first of two pods, ends it once the aimed probes are under way, and gives what was recorded. */
async function aimedAt(start, end, fields = {}) {
  const state = { draining: false };
  const leaving = await start({ host: '::1' }, state);
  const staying = await start({ host: '127.0.0.1', port: leaving.address.port });
  const { endpoints, recorder, count, all } = scene(staying);
  const plan = planFor(staying.address, { routes: ['kept'], rate: 5, check: request(), aimIntervalMs: 1, ...fields });
  const load = startLoad(plan, endpoints, recorder);
  const pod = { pod: 'a', ip: leaving.address.host };
  const poller = new PodPoller(recorder);
  const polled = { port: plan.podPort, asks: {} };
  poller.watch(polled, [{ ...pod, closely: true }]);
  const now = performance.now();
  load.aim({ ...pod, from: now, signalAt: now, holdFrom: now, holdUntil: Infinity });
  await until(() => count('served', ({ route }) => route === 'aimed') >= 20);
  await end(leaving, state, all);
  await until(() => count('aimed') > 0 && all('held').some(({ outcome }) => outcome !== 'answered'));
  await load.stop();
  poller.watch(polled, []);
  return { held: all('held').map(({ outcome }) => outcome), failed: all('failed'), aimed: all('aimed') };
}

test('a server that closes properly answers a half-sent request afterwards, and always meets the idle race', async () => {
  const { held, failed } = await aimedAt(quick, ({ server }) => server.close());
  expect(held).toContain('answered-after-close');
  expect(failed).toMatchObject([
    { route: 'aimed', pod: 'a', error: 'cut', reuse: { unread: true }, retry: 'succeeded' },
  ]);
});

test('one that just exits drops it, which is no failure', async () => {
  const { held, failed } = await aimedAt(quick, ({ kill }) => kill());
  expect([held.includes('dropped'), held.includes('answered-after-close')]).toEqual([true, false]);
  expect(failed).toMatchObject([{ route: 'aimed', error: 'cut' }]);
});

test('one that says Connection: close first loses no POST', async () => {
  const pause = async ({ server }, state, all) => {
    state.draining = true;
    await until(() => all('aimed').length > 0);
    server.close();
  };
  const { failed } = await aimedAt(quick, pause, { requests: [request({ method: 'POST' })] });
  expect(failed).toEqual([]);
});

test('one that fails requests after its signal is seen to, though the one in flight ends its connection', async () => {
  const slow = (at, state = {}) =>
    httpPod((_, reply) => {
      const status = state.draining ? 503 : 200;
      setTimeout(() => reply.writeHead(status, state.draining ? { connection: 'close' } : {}).end(), 10);
    }, at);
  const drain = async ({ server }, state, all) => {
    await once(server, 'request');
    state.draining = true;
    await until(() => all('failed').length > 0);
    server.close();
  };
  const { failed } = await aimedAt(slow, drain, { rate: 0.01 });
  expect(failed).toMatchObject([{ route: 'aimed', status: 503 }]);
});

test('a connection that the server ends after some requests is replaced', async () => {
  const limited = async (at) => {
    const pod = await quick(at);
    pod.server.maxRequestsPerSocket = 5;
    return pod;
  };
  expect((await aimedAt(limited, ({ server }) => server.close())).aimed).toHaveLength(1);
});

test('a gRPC server that drains answers a half-sent call', async () => {
  const start = (at) => grpcPod((call, done) => done(null, call.request), at);
  const { held } = await aimedAt(start, ({ server }) => server.tryShutdown(() => {}), {
    requests: [grpcCall],
    check: grpcCall,
  });
  expect(held).toContain('answered-after-close');
});

test('a pod is probed through the gateway at the end of its lag, however low the rate', async () => {
  const sentAt = [];
  const gateway = await httpPod(({ headers }, reply) => {
    if (headers['x-no502-to'].includes('::1')) sentAt.push(performance.now());
    reply.end();
  });
  gatewayPorts.http = gateway.address.port;
  const { endpoints, recorder, ready } = scene(gateway, { address: { host: '::1' } });
  const plan = planFor(gateway.address, { routes: ['gateway'], rate: 0.01, lagMs: 600, aimIntervalMs: 1 });
  const load = startLoad(plan, endpoints, recorder);
  const leftAt = performance.now();
  ready(gateway);
  await until(() => sentAt.length > 0);
  await load.stop();
  expect(sentAt[0] - leftAt).toBeGreaterThanOrEqual(340);
});
