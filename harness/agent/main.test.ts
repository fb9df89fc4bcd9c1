import { mkdtempDisposable, stat } from 'node:fs/promises';
import { connect } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { Channel } from '../wire/channel.ts';
import { endpointsOf, planFor, until } from './testing/plans.ts';
import { httpPod } from './testing/servers.ts';

test('the agent keeps its load and its records through a reset of its link', async () => {
  let arrived = 0;
  const pod = await httpPod((_, reply) => reply.end(String(++arrived)));
  await using folder = await mkdtempDisposable(join(tmpdir(), 'no502-'));
  const path = join(folder.path, 'agent.sock');
  const agent = execa({
    env: { NO502_CONTROL_SOCKET: path },
    reject: false,
  })`${process.execPath} ${import.meta.dirname}/main.ts`;
  onTestFinished(() => void agent.kill());
  await vi.waitFor(() => stat(path), 30_000);

  const [messages, missed] = [[], vi.fn<(...given: unknown[]) => void>()];
  const channel = new Channel((message) => messages.push(message), missed);
  const first = connect(path);
  channel.attach(first, first);
  channel.send({ id: 1, method: 'route', args: [0, endpointsOf(pod)] });
  channel.send({ id: 2, method: 'start', args: [planFor(pod.address, { routes: ['kept'] })] });
  await until(() => arrived > 60);
  first.destroy();
  const before = arrived;
  await until(() => arrived > before + 100);
  const second = connect(path);
  channel.attach(second, second);
  channel.send({ id: 3, method: 'stop', args: [] });
  await until(() => messages.at(-1)?.id === 3);

  const served = messages.flatMap(({ entries = [] }) => entries).filter(({ kind }) => kind === 'served');
  expect(served.reduce((sum, { count }) => sum + count, 0)).toBe(arrived);
  expect(missed).not.toHaveBeenCalled();
});
