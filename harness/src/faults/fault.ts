import * as z from 'zod';
import type { Api } from '../cluster/api/api.ts';
import type { Permission } from '../cluster/deploy/permissions.ts';
import type { WorkloadHandle } from '../cluster/api/workload.ts';
import { parseDuration } from '../support/duration.ts';
import type { Version } from '../timeline/entries.ts';
import type { Pod } from '../timeline/pods.ts';
import type { Recording } from '../timeline/timeline.ts';

/** What a fault acts on. */
export interface FaultContext {
  workload: WorkloadHandle;
  /** The container that takes the traffic, or else the first. */
  container: string;
  api: Api;
  /** The nodes that are kind's containers on this machine. */
  kindNodes: string[];
  timeline: Recording;
  /** Unwinds when the run ends, after an interrupt too. */
  undo: AsyncDisposableStack;
  /** The scenario's, which outranks a fault's own. */
  seed?: number;
  /** The ready pods, oldest first. */
  pods(this: void): Pod[];
  /** The name by which the cluster knows an image of the fault's. */
  imageName(this: void, image: string): string;
  /** Of several workloads that a fault acts on, only one is meant by its image. */
  takesImage(this: void, image: string): boolean;
  /** Waits for a state of the timeline. If it does not come within the ready timeout, the run is stuck. */
  until(this: void, what: string, holds: () => boolean): Promise<void>;
  /** Lets a state that the fault has made last for a time. */
  hold(this: void, ms: number): Promise<void>;
  /** Waits until the workload is whole again. The runner does so after every fault. */
  settle(this: void): Promise<void>;
  /** Applies another fault, as a step of this one. */
  apply(this: void, fault: Fault): Promise<void>;
  /** Takes the whole application to one of the two versions of a run that has `from`. */
  deploy(this: void, version: Version): Promise<void>;
  /** Runs a command of the user's to its end. */
  runCommand(this: void, command: string[]): Promise<void>;
}

export interface Fault {
  name: string;
  /** Names a built-in fault for the code, as `name` does for people. */
  type?: 'rollout' | 'deletePod' | 'upgrade' | 'downgrade' | 'command' | 'outage';
  /** The workloads that it acts on, all at once. By default, each that is tested. */
  workloads?: string[];
  /** It runs once for the whole application, or for one workload after the other. */
  runs?: 'once' | 'in-turn';
  /** The command line that it runs, which may hold secrets. */
  command?: string[];
  /** The image that the pods must run once it has settled. */
  endsOn?: string;
  /** Images that the cluster must have. */
  images?: string[];
  /** The fewest nodes that it works on. */
  nodes?: number;
  /** What it needs on an existing cluster, beyond patching the workload and deleting its pods. */
  permissions?: Permission[];
  /** It changes what others share, so it runs only on a cluster that no502 made. */
  ownClusterOnly?: boolean;
  /** It stops every pod, each once a new one is ready, so it need not wait for them to have settled in. */
  isGradual?: boolean;
  /** It only stops pods gracefully and starts others, so the old ones' hooks can overlap the next such fault. */
  isGraceful?: boolean;
  /** It is one of no502's own, so an error in it is not the scenario's. */
  isBuiltIn?: boolean;
  /** It only applies other faults. */
  isSeries?: boolean;
  run(context: FaultContext): Promise<void>;
}

/** A built-in fault: a function in TypeScript, and the same options in YAML. */
export interface FaultKind<Options extends z.ZodType = z.ZodType> {
  (options?: z.input<Options>): Fault;
  options: Options;
}

export function faultKind<Options extends z.ZodType>(
  options: Options,
  make: (options: z.output<Options>) => Fault,
): FaultKind<Options> {
  return Object.assign((given: unknown = {}) => ({ ...make(options.parse(given)), isBuiltIn: true }), { options });
}

const workloadNames = z.union([z.string().min(1), z.array(z.string().min(1)).min(1)]);

/** A built-in fault that can name the workloads that it acts on. */
export function workloadFault<Shape extends z.ZodRawShape>(
  shape: Shape,
  make: (options: z.output<z.ZodObject<Shape>>) => Fault,
) {
  return faultKind(z.strictObject({ ...shape, workload: workloadNames.optional() }), (options) => {
    const { workload } = options as { workload?: string | string[] };
    return {
      ...make(options as z.output<z.ZodObject<Shape>>),
      workloads: workload === undefined ? undefined : [workload].flat(),
    };
  });
}

export const writtenDuration = z.union([z.string(), z.number()], 'expected a duration, such as 4s');

export const durationSchema = writtenDuration.transform((text, context) => {
  const ms = parseDuration(text);
  if (ms === undefined) context.addIssue(`"${text}" is not a duration, such as 500ms, 4s or 2m`);
  return ms ?? z.NEVER;
});

export const countSchema = z.int().min(1);

/** The oldest ready pod. One whose readiness comes and goes may leave none for a moment. */
export async function oldestPod({ pods, until }: FaultContext): Promise<Pod> {
  for (;;) {
    const [pod] = pods();
    if (pod) return pod;
    await until('a ready pod', () => pods().length > 0);
  }
}
