import type { ContainerSpec } from '../timeline/entries.ts';
import type { DeletedPod } from '../timeline/pods.ts';
import { closedAt } from './observations.ts';

export interface HookFailure {
  at: number;
  error?: string;
}

/** What the kubelet says of a hook whose container ended under it. */
const orphaned = /exited with 137|\bEOF\b|connection reset|terminated before|stopped (container|state)|not running/;

/** A hook that still runs at the deadline, or when its container ends, gives the same event, and is no failure. */
export function hookFailureOf(
  pod: DeletedPod,
  { name, hook }: ContainerSpec,
  exit: { earliest: number; latest: number } | undefined,
  killed: boolean,
): HookFailure | undefined {
  const find = (reason: string) => pod.events.find((event) => event.reason === reason && event.container === name);
  const [failure, error] = [find('FailedPreStopHook'), find('HookError')?.message];
  if (!failure) return undefined;
  const { earliest, graceMs } = pod.deletion;
  const at = Math.min(failure.at, exit?.latest ?? Infinity);
  if (at >= earliest + graceMs || (killed && exit && at >= exit.earliest)) return undefined;
  if (error) return orphaned.test(error) ? undefined : { at, error };
  // A sleep cannot end its container, so an exit within it shows a failure, however late the event comes.
  const cutShort = exit && exit.latest < earliest + Math.min((hook?.seconds ?? 0) * 1000, graceMs);
  return !exit || cutShort || failure.at <= exit.earliest + 300 ? { at } : undefined;
}

/** How long a container's hook did nothing but sleep: 0 unless all that was seen agrees that it slept to its end. */
export function sleptMs(pod: DeletedPod, { name, hook }: ContainerSpec, failure: HookFailure | undefined): number {
  const { earliest, graceMs } = pod.deletion;
  const ms = Math.min((hook?.seconds ?? 0) * 1000, graceMs);
  const endedAt = Math.min(closedAt(pod) ?? Infinity, (pod.exits.get(name)?.finishedAt ?? Infinity) + 1000);
  return !failure && endedAt >= earliest + ms ? ms : 0;
}
