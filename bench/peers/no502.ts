import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { execa } from 'execa';
import type { Call, Message } from '../../harness/wire/calls.ts';
import { Channel } from '../../harness/wire/channel.ts';
import { plainGet, type Plan } from '../../harness/wire/plan.ts';
import { nodeFlags } from '../../harness/src/traffic/agent-pod.ts';
import { aimTimes } from '../../harness/src/traffic/aim.ts';
import { finestAimMs } from '../../harness/src/traffic/pacing.ts';
import { packagePath } from '../../harness/src/support/package.ts';
import type { Load, Report, Tool } from './tool.ts';

/** The agent as it runs in its pod, driven over its channel. */
export const no502 =
  (folder: string): Tool =>
  (load) => {
    const path = join(folder, `${load.port}.sock`);
    const agent = execa({
      env: { NO502_CONTROL_SOCKET: path },
      stderr: 'inherit',
    })`${process.execPath} ${nodeFlags} ${packagePath('dist/agent.mjs')}`;
    const died = agent.then(() => Promise.reject(new Error('The agent ended early.')));
    return { pid: agent.pid!, report: Promise.race([drive(path, load), died]).finally(() => agent.kill()) };
  };

async function reach(path: string, tries = 500): Promise<Socket> {
  const socket = connect(path);
  return once(socket, 'connect').then(
    () => socket,
    (error: unknown) => (tries > 0 ? sleep(20).then(() => reach(path, tries - 1)) : Promise.reject(error)),
  );
}

async function drive(path: string, { port, rate, seconds, connections, signalMs }: Load): Promise<Report> {
  const report: Report = { accounted: 0, failedWith: new Set() };
  const stopped = Promise.withResolvers<void>();
  const [stopId, clockId] = [1, 2];
  function aim({ monotonic }: { monotonic: number }): void {
    if (signalMs === undefined) return;
    const endpoint = { pod: 'server', ip: '127.0.0.1' };
    const signalAt = monotonic + signalMs;
    channel.send({ id: 0, method: 'watch', args: [{ port, asks: {}, headers: {} }, [{ ...endpoint, closely: true }]] });
    channel.send({
      id: 0,
      method: 'aim',
      args: [{ ...endpoint, ...aimTimes(signalAt, signalAt, 0, signalAt + 30_000) }],
    });
  }
  function receive(message: Message): void {
    if ('id' in message && message.id === clockId) aim(message.result as { monotonic: number });
    if ('id' in message) return message.id === stopId ? stopped.resolve() : undefined;
    for (const entry of message.entries) {
      if (entry.kind === 'served') report.accounted += entry.count;
      if (entry.kind !== 'failed') continue;
      report.accounted++;
      if (entry.status) report.failedWith.add(entry.status);
    }
  }
  const channel = new Channel<Call, Message>(receive, () => stopped.reject(new Error('Records were lost.')));
  const socket = await reach(path);
  channel.attach(socket, socket);
  const plan: Plan = {
    routes: connections === 'mixed' ? ['new', 'kept'] : [connections],
    rate,
    bulkRate: 0,
    requests: [{ ...plainGet('/'), weight: 1 }],
    keyPrefix: 'bench',
    podPort: port,
    tls: false,
    service: { host: '127.0.0.1', port, tls: false },
    lagMs: 0,
    timeoutMs: 10_000,
    ...(signalMs !== undefined && { check: plainGet('/'), aimIntervalMs: finestAimMs }),
  };
  channel.send({ id: 0, method: 'route', args: [0, [{ pod: 'server', ip: '127.0.0.1' }]] });
  channel.send({ id: 0, method: 'start', args: [plan] });
  channel.send({ id: clockId, method: 'clock', args: [] });
  await sleep(seconds * 1000);
  channel.send({ id: stopId, method: 'stop', args: [] });
  await stopped.promise;
  socket.destroy();
  return report;
}
