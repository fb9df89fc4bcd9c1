import type { V1Container, V1PodDisruptionBudget, V1PodSpec } from '@kubernetes/client-node';
import type { Change } from '../manifests/edit/change.ts';
import type { PodPort } from '../manifests/target/ports.ts';
import type { Autoscaler } from '../manifests/target/replicas.ts';
import type { KubeObject, Manifest, Place, Service, Workload } from '../manifests/types.ts';
import type { Policy, Severity } from '../policy/standard.ts';

export interface Finding extends Place {
  rule: string;
  severity: Severity;
  /** The object's name. */
  workload: string;
  message: string;
  fix: string;
  /** Otherwise it only departs from the standard. */
  losesRequests: boolean;
  kind: string;
  namespace: string | undefined;
  /** Where the workload begins. */
  definedAt: Place;
  /** The kustomize folders whose build has it. */
  overlays: string[];
}

/** An object that has a pod template, or looks as if it should. */
export interface Listed extends Place {
  kind: string;
  name: string;
  namespace: string | undefined;
}

export interface LintResult {
  findings: Finding[];
  waived: (Finding & { reason: string })[];
  checked: Listed[];
  skipped: (Listed & { reason: string })[];
}

export type DisruptionBudget = KubeObject & Pick<V1PodDisruptionBudget, 'spec'>;

/**
 * Which rules hold for a workload. Each scope includes those before it.
 * - `pod`: anything with a pod template, a Job too.
 * - `long-running`: its pods are stopped by deploys, as its own manifest says.
 * - `traffic`: it also takes users' traffic.
 * - `stateless`: it is also no datastore, so that more pods of it can run side by side.
 */
export const scopes = ['pod', 'long-running', 'traffic', 'stateless'] as const;

export type Scope = (typeof scopes)[number];

/** A workload, with all that the other manifests say about it. */
export interface Subject {
  /** Any other kind is given the form of a Deployment, and keeps its own `kind` and its own lines. */
  manifest: Manifest<Workload>;
  scope: Scope;
  pod: V1PodSpec;
  /** For each container that takes traffic, the port on which it does. */
  serving: Map<V1Container, PodPort | undefined>;
  services: Manifest<Service>[];
  /** Services that select no pod. `isMeant` says that they look meant for this workload. */
  strayServices: { service: Manifest<Service>; isMeant: boolean }[];
  /** The one that was given, or else the one that the manifests imply. */
  lagMs: number;
  policy: Policy;
  autoscaler: Manifest<Autoscaler> | undefined;
  /** The fewest that it runs with; undefined for a kind that has no replicas. */
  replicas: number | undefined;
  /** A volume claim that a second pod may be unable to mount. */
  exclusiveClaim: string | undefined;
  /** Each with the fewest pods that it covers, which may belong to several workloads. */
  budgets: { manifest: Manifest<DisruptionBudget>; pods: number }[];
}

export interface Violation extends Place {
  message: string;
  fix: string;
  /** The fix, as `tune` can carry it out. */
  changes?: Change[];
  /** Set where this case is milder than the rule. */
  severity?: 'warning';
  /** Set where the manifests alone show that a deploy or a deletion will fail requests. */
  losesRequests?: boolean;
}

export interface Rule {
  id: string;
  /** The worst that its findings can be. */
  severity: Severity;
  reason: string;
  scope: Scope;
  /** A wider rule. While that gives an error for the same line, this one is left out. */
  partOf?: string;
  /** A workload gets one finding from each rule: the first of these that loses requests, or else is as severe as any. */
  check(subject: Subject): Iterable<Violation>;
}
