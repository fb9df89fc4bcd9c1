import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { fake, planFor, request, scene, until } from '../testing/plans.ts';
import { eventStreamPod, webSocketPod } from '../testing/servers.ts';
import { holdStreams } from './streams.ts';

describe.for([
  { protocol: 'websocket', start: webSocketPod, open: (pod) => pod.clients, end: (socket) => socket.close(1001) },
  { protocol: 'sse', start: eventStreamPod, open: (pod) => pod.replies, end: (reply) => reply.end() },
])('$protocol', ({ protocol, start, open, end }) => {
  /** Streams are held on two pods, and then only the second is ready. */
  async function held() {
    const leaving = await start({ host: '::1' });
    const staying = await start({ host: '127.0.0.1', port: leaving.address.port });
    fake('performance', 'setInterval', 'clearInterval');
    const state = scene(leaving, staying);
    const stop = holdStreams(planFor(leaving.address), () => request({ protocol }), state.endpoints, state.recorder);
    onTestFinished(stop);
    await until(() => state.count('served') === 8);
    state.ready(staying);
    vi.advanceTimersByTime(1000);
    return { ...state, leaving, staying, stop };
  }

  test('a goodbye and a reconnection pass, and streams do not pile up', async () => {
    const { leaving, staying, count, all } = await held();
    open(leaving).forEach(end);
    await until(() => count('served') === 12 && open(staying).size === 4);
    expect([count('goodbye'), all('failed')]).toEqual([4, []]);
  });

  test('a cut fails, once for each stream', async () => {
    const { leaving, count, all } = await held();
    leaving.kill();
    await until(() => count('served') === 12);
    expect(all('failed')).toMatchObject(Array(4).fill({ route: 'kept', pod: '::1', error: 'cut' }));
    expect(count('goodbye')).toBe(0);
  });

  test('a goodbye fails if the reconnection does', async () => {
    const { leaving, staying, count, all } = await held();
    staying.server.close();
    open(leaving).forEach(end);
    await until(() => count('failed') === 4);
    expect(all('failed')).toMatchObject(Array(4).fill({ pod: '127.0.0.1', error: 'refused' }));
  });

  test('stopping closes every stream and records nothing', async () => {
    const { leaving, staying, stop, count } = await held();
    stop();
    await until(() => open(leaving).size + open(staying).size === 0);
    expect([count('failed'), count('goodbye')]).toEqual([0, 0]);
  });
});
