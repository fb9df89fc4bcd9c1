import * as z from 'zod';
import type { Api } from '../cluster/api/api.ts';
import type { Permission } from '../cluster/deploy/permissions.ts';
import type { WorkloadHandle } from '../cluster/api/workload.ts';
import { parseDuration } from '../support/duration.ts';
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
  /** The ready pods, oldest first. */
  pods(this: void): Pod[];
  /** The name by which the cluster knows an image of the fault's. */
  imageName(this: void, image: string): string;
  /** Waits for a state of the timeline. If it does not come within the ready timeout, the run is stuck. */
  until(this: void, what: string, holds: () => boolean): Promise<void>;
  /** Lets a state that the fault has made last for a time. */
  hold(this: void, ms: number): Promise<void>;
  /** Waits until the workload is whole again. The runner does so after every fault. */
  settle(this: void): Promise<void>;
  /** Applies another fault, as a step of this one. */
  apply(this: void, fault: Fault): Promise<void>;
}

export interface Fault {
  name: string;
  /** Names a built-in fault for the code, as `name` does for people. */
  type?: 'rollout' | 'deletePod';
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

export const writtenDuration = z.union([z.string(), z.number()], 'expected a duration, such as 4s');

export const durationSchema = writtenDuration.transform((text, context) => {
  const ms = parseDuration(text);
  if (ms === undefined) context.addIssue(`"${text}" is not a duration, such as 500ms, 4s or 2m`);
  return ms ?? z.NEVER;
});

export const countSchema = z.int().min(1);
