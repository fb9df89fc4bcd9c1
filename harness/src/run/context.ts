import type { Api } from '../cluster/api/api.ts';
import type { Cluster } from '../cluster/provision/cluster.ts';
import type { WorkloadHandle } from '../cluster/api/workload.ts';
import type { Recording } from '../timeline/timeline.ts';
import type { Members } from './members.ts';
import type { PreparedScenario, PreparedWorkload } from './prepared.ts';

interface Shared {
  cluster: Cluster;
  api: Api;
  undo: AsyncDisposableStack;
  /** Aborts when it halts or is interrupted. */
  signal: AbortSignal;
  /** Aborts later, once the evidence has been collected. */
  lifetime: AbortSignal;
  report(this: void, step: string): void;
}

/** What the phases of one workload work with. */
export interface RunContext extends Shared {
  prepared: PreparedWorkload;
  workload: WorkloadHandle;
  members: Members;
  timeline: Recording;
}

export type Runs = [RunContext, ...RunContext[]];

/** What the phases of the whole scenario work with. */
export interface ApplicationContext extends Shared {
  prepared: PreparedScenario;
  /** One for each tested workload. */
  runs: Runs;
  /** Aborts only when the user interrupts. */
  interrupt: AbortSignal;
}
