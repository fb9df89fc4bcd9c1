import { isKubernetesAtLeast } from '../../support/kubernetes-version.ts';

/** One thing that a manifest can mend. Fixes put it in words, and `tune` carries it out. */
export type Change =
  /** A `preStop` sleep of at least this long, before whatever else the hook does. A broken hook is replaced. */
  | { type: 'sleep'; container: string; seconds: number; hookIsBroken?: boolean; lacksSleepAction?: boolean }
  /** A grace period of at least this long. */
  | { type: 'grace'; seconds: number }
  /** At least this many pods, in the workload or in its autoscaler. */
  | { type: 'replicas'; count: number }
  /** Fields of the workload's spec, or of a container. Each replaces the one that is there. */
  | { type: 'fields'; container?: string; fields: Record<string, unknown> }
  /** Holds the liveness probe back for up to this long while the container starts. */
  | { type: 'startup-probe'; container: string; seconds: number }
  /** Makes a container a native sidecar, or an ordinary container again. */
  | { type: 'move'; container: string; to: 'initContainers' | 'containers' }
  /** Puts `exec` before the command that runs one of these, in the container's shell script. */
  | { type: 'exec'; container: string; programs: string[] }
  /** Raises a number of seconds on the container's command line, if the flag is there. */
  | { type: 'flag'; container: string; flag: string; seconds: number }
  /** Takes `publishNotReadyAddresses` off a Service. */
  | { type: 'ready-pods-only'; service: string };

export type SleepChange = Extract<Change, { type: 'sleep' }>;

/** The change as a cluster of this version can take it. Before 1.30, Kubernetes drops a hook's `sleep` action. */
export const forVersion = (change: Change, version = ''): Change =>
  change.type === 'sleep' && !isKubernetesAtLeast(version, 30) ? { ...change, lacksSleepAction: true } : change;

export const sleepHook = ({ seconds, lacksSleepAction }: SleepChange) =>
  lacksSleepAction ? { exec: { command: ['sleep', String(seconds)] } } : { sleep: { seconds } };
