import { execa } from 'execa';

/** `ctr` ends when its input does, since Docker leaves a command running when the client that began it goes. */
const followEvents = 'ctr --namespace k8s.io events & cat >/dev/null; kill $!';

/** The container that a line of `ctr events` says has ended, and when. A command that ran inside one has another id. */
export function parseExit(line: string): { id: string; at: Date } | undefined {
  const [, json] = / \/tasks\/exit (\{.*\})$/.exec(line) ?? [];
  const event = JSON.parse(json ?? '{}') as {
    container_id?: string;
    id?: string;
    exited_at?: { seconds: number; nanos?: number };
  };
  if (!event.id || event.id !== event.container_id || !event.exited_at?.seconds) return undefined;
  const { seconds, nanos = 0 } = event.exited_at;
  return { id: event.id, at: new Date(seconds * 1000 + nanos / 1e6) };
}

/**
 * Tells when each container of a kind node ends, to the millisecond, where the kubelet gives seconds. If that cannot be
 * had, an exit at once is not told from a slower one, and the run is inconclusive where it might have failed.
 */
export async function followExits(
  node: string,
  ended: (id: string, at: Date) => void,
  signal: AbortSignal,
): Promise<void> {
  if (signal.aborted) return;
  const events = execa('docker', ['exec', '--interactive', node, 'sh', '-c', followEvents], {
    buffer: false,
    stderr: 'ignore',
    reject: false,
    detached: true,
  });
  signal.addEventListener('abort', () => events.stdin.end());
  for await (const line of events) {
    const exit = parseExit(line);
    if (exit) ended(exit.id, exit.at);
  }
}
