import type { PolicyTimes } from '../timeline/entries.ts';

export type Severity = 'error' | 'warning';

/** Which findings fail `lint`: every error, or only the errors that will lose requests. */
export const gates = ['errors', 'lost-requests'] as const;

export type Gate = (typeof gates)[number];

/** Excuses a workload whose manifests cannot be annotated, such as one of somebody else's chart. */
export interface Waiver {
  /** `name`, `kind/name` or `namespace/kind/name`, in which `*` stands for any text. */
  workload: string;
  /** By default, all. */
  rules?: string[];
  reason: string;
}

/** What a project asks of its workloads. */
export interface Policy extends PolicyTimes {
  livenessPath: string;
  readinessPath: string;
  /** By the rule's id. A rule that is not here keeps its own severity. */
  rules: Partial<Record<string, Severity | 'off'>>;
  waivers: Waiver[];
  gate: Gate;
}

/** What the graceful-shutdown standard asks for, and so the policy of a project that sets none. */
export const standard: Policy = {
  graceSeconds: 60,
  sleepSeconds: 10,
  livenessPath: '/health/live',
  readinessPath: '/health/ready',
  rules: {},
  waivers: [],
  gate: 'errors',
};

/** The standard's timeout for the drain of requests. */
export const standardDrainSeconds = 25;

/** From this many replicas up, the surge is a quarter of them. */
export const manyReplicas = 50;
