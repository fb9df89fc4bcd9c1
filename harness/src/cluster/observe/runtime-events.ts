import { execa } from 'execa';

/** A container's stop signal or its end, by its runtime's own clock. */
export interface RuntimeEvent {
  kind: 'signalled' | 'exited';
  id: string;
  at: Date;
}

/** Both end when the input does, since Docker leaves a command running when the client that began it goes. */
const follow = `
  ctr --namespace k8s.io events & events=$!
  journalctl --unit containerd --follow --lines 0 --output cat --grep 'with signal' &
  cat >/dev/null; kill $events $!`;

/** Reads a line of `ctr events`, or of containerd's log, which alone tells of a signal. */
export function parseRuntimeEvent(line: string): RuntimeEvent | undefined {
  const [, stamp, id] = /^time="([^"]+)".*Stop container \W+(\w+)\W+ with signal/.exec(line) ?? [];
  if (stamp && id) return { kind: 'signalled', id, at: new Date(stamp) };
  const [, json] = / \/tasks\/exit (\{.*\})$/.exec(line) ?? [];
  const event = JSON.parse(json ?? '{}') as {
    container_id?: string;
    id?: string;
    exited_at?: { seconds: number; nanos?: number };
  };
  // A command that ran inside a container has another id.
  if (!event.id || event.id !== event.container_id || !event.exited_at?.seconds) return undefined;
  const { seconds, nanos = 0 } = event.exited_at;
  return { kind: 'exited', id: event.id, at: new Date(seconds * 1000 + nanos / 1e6) };
}

/**
 * Tells of each container of a kind node to the millisecond, where the kubelet gives seconds. If that cannot be had, an
 * exit at once is not told from a slower one, and the run is inconclusive where it might have failed.
 */
export async function followRuntime(
  node: string,
  heard: (event: RuntimeEvent) => void,
  signal: AbortSignal,
): Promise<void> {
  if (signal.aborted) return;
  const lines = execa('docker', ['exec', '--interactive', node, 'sh', '-c', follow], {
    buffer: false,
    stderr: 'ignore',
    reject: false,
    detached: true,
  });
  signal.addEventListener('abort', () => lines.stdin.end());
  for await (const line of lines) {
    const event = parseRuntimeEvent(line);
    if (event) heard(event);
  }
}
