import type { V1Container, V1PodDisruptionBudget, V1PodSpec } from '@kubernetes/client-node';
import type { Autoscaler } from '../manifests/target/replicas.ts';
import type { KubeObject, Manifest, Place, Workload } from '../manifests/types.ts';

export type Severity = 'error' | 'warning';

export interface Finding extends Place {
  rule: string;
  severity: Severity;
  /** The object's name. */
  workload: string;
  message: string;
  fix: string;
}

export interface LintResult {
  findings: Finding[];
  waived: (Finding & { reason: string })[];
}

export type DisruptionBudget = KubeObject & Pick<V1PodDisruptionBudget, 'spec'>;

/** A workload, with all that the other manifests say about it. */
export interface Subject {
  manifest: Manifest<Workload>;
  pod: V1PodSpec;
  /** The containers that take traffic; none for a worker. */
  serving: V1Container[];
  autoscaler: Manifest<Autoscaler> | undefined;
  /** The fewest that it runs with; undefined for a DaemonSet. */
  replicas: number | undefined;
  /** Each with the fewest pods that it covers, which may belong to several workloads. */
  budgets: { manifest: Manifest<DisruptionBudget>; pods: number }[];
}

export interface Violation extends Place {
  message: string;
  fix: string;
  /** Set where this case is milder than the rule. */
  severity?: 'warning';
}

export interface Rule {
  id: string;
  /** The worst that its findings can be. */
  severity: Severity;
  reason: string;
  /** Whether it holds only for workloads that take traffic. */
  traffic: boolean;
  /** A workload gets one finding from each rule: the first of these that is as severe as any. */
  check(subject: Subject): Iterable<Violation>;
}
