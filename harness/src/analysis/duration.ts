import type { DeletedPod } from '../timeline/pods.ts';
import { loggedShutdownMs } from '../timeline/shutdown-log.ts';
import { tolerances } from './tolerances.ts';

/** How long a shutdown took, from the signal. Neither time is known if the container reported none and its exit was lost. */
export interface Duration {
  ms?: number;
  source: 'metric' | 'log' | 'observed';
  /** What a limit is held against: `ms`, or more if the container was seen to run for longer than it says. */
  atLeastMs?: number;
}

interface Container {
  spec: { name: string };
  signalAt: number;
  exit?: { at: number; earliest: number };
  killed: boolean;
}

export function durationOf(pod: DeletedPod, main: Container): Duration {
  const { signalAt, exit } = main;
  const observedMs = exit && Math.max(0, exit.at - signalAt);
  const observed = { ms: observedMs, source: 'observed', atLeastMs: observedMs } as const;
  const report = scraped(pod, main) ?? logged(pod, main);
  if (!report) return observed;
  const { ms, source, at } = report;
  // The report tells when the signal came, within what the kubelet's delay allows.
  const begunAt = Math.min(Math.max(at - ms, signalAt), signalAt + tolerances.signalDelayMs);
  const ranMs = (exit?.earliest ?? begunAt) - begunAt;
  return ranMs > ms + tolerances.afterReportMs ? observed : { ms, source, atLeastMs: Math.max(ms, ranMs) };
}

function scraped({ observations, deletion }: DeletedPod, { signalAt }: Container) {
  // A gauge that is 0, or has not moved since before the signal, has not been set by this shutdown.
  const metric = observations.metric?.findLast(({ at, value }) => at >= signalAt - 500 && Number(value) > 0);
  if (!metric) return undefined;
  const ms = Number(metric.value) * 1000;
  const isOld = metric === observations.metric?.[0] && ms > metric.at - deletion.at + 1000;
  return isOld ? undefined : ({ ms, source: 'metric', at: metric.at } as const);
}

function logged({ logs, deletion }: DeletedPod, { spec, killed }: Container) {
  if (killed) return undefined;
  return logs
    .filter(({ at, container }) => container === spec.name && at >= deletion.at - 100)
    .flatMap(({ at, line }) => {
      const ms = loggedShutdownMs(line);
      return ms === undefined ? [] : ({ ms, source: 'log', at } as const);
    })
    .at(-1);
}
