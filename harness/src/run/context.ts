import type { Api } from '../cluster/api/api.ts';
import type { Cluster } from '../cluster/provision/cluster.ts';
import type { WorkloadHandle } from '../cluster/api/workload.ts';
import type { Recording } from '../timeline/timeline.ts';
import type { PreparedScenario } from './prepare.ts';

/** What every phase of a run works with. */
export interface RunContext {
  prepared: PreparedScenario;
  cluster: Cluster;
  api: Api;
  workload: WorkloadHandle;
  timeline: Recording;
  undo: AsyncDisposableStack;
  /** Aborts when the run halts or is interrupted. */
  signal: AbortSignal;
  /** Aborts later, once the evidence has been collected. */
  lifetime: AbortSignal;
  report(this: void, step: string): void;
}
