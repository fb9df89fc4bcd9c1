import { randomBytes } from 'node:crypto';
import { hostname } from 'node:os';

export const runLabel = 'no502.dev/run';
const ownerAnnotation = 'no502.dev/owner';

export const newRunId = (): string => randomBytes(4).toString('hex');

interface Marked {
  labels?: Record<string, string>;
  annotations?: Record<string, string>;
}

/** Metadata with the marks by which `cleanup` finds an object and tells if its run is still going. */
export const marked = <T extends object>(metadata: T & Marked, runId: string): T & Marked => ({
  ...metadata,
  labels: { ...metadata.labels, [runLabel]: runId },
  annotations: { ...metadata.annotations, [ownerAnnotation]: `${hostname()}/${process.pid}` },
});

export function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EPERM';
  }
}

/** Whether the process that made an object has ended. That cannot be told of another machine's. */
export function isAbandoned({ annotations }: Marked): boolean {
  const [host, pid] = annotations?.[ownerAnnotation]?.split('/') ?? [];
  return host === hostname() && !isAlive(Number(pid));
}
