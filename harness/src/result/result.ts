export type Verdict = 'pass' | 'fail' | 'inconclusive';

/** Where several hold, this order puts the root first. */
export const causeIds = [
  'unhealthy-baseline',
  'rollout-stuck',
  'oom-killed',
  'hook-failed',
  'no-capacity',
  'grace-exceeded',
  'signal-ignored',
  'sidecar-order',
  'ready-too-early',
  'routing-lag',
  'errors-while-draining',
  'requests-cut',
  'work-lost',
  'work-repeated',
  'unexplained',
  'limit-exceeded',
  'check-failed',
  'expectation-unmet',
  'regression',
  'environment',
  'missing-evidence',
] as const;

export type CauseId = (typeof causeIds)[number];

export interface Cause {
  id: CauseId;
  evidence: string;
  fix: string;
}

export const rootFirst = (causes: Cause[]): Cause[] =>
  causes.toSorted((one, other) => causeIds.indexOf(one.id) - causeIds.indexOf(other.id));

export interface PodResult {
  name: string;
  /** The fault that was under way. */
  stoppedBy: string;
  killed: boolean;
  /** Null when its status was lost. */
  exitCode: number | null;
  shutdownSeconds: number;
  source: 'metric' | 'log' | 'observed';
  headroomSeconds: number;
  /** Probes in flight to it when the signal came. */
  inFlight: number;
  /** Its readiness endpoint was seen to answer with an error before it stopped listening. */
  readinessTurned: boolean;
}

export interface Requests {
  sent: number;
  failed: number;
  unsent: number;
  /** By status, or by the error of a request that got none. */
  byStatus: Record<string, number>;
  /** Met the closing of an idle connection, and succeeded on a new one. */
  raced: number;
  /** Failed because of a forced kill or an outage that the scenario asked for. */
  expected: number;
  /** Failed when the harness was late or stalled, so that they prove nothing. */
  doubtful: number;
}

/** What a pass is worth. */
export interface Coverage {
  /** False for a workload with no Service, which is judged on its exits alone. */
  traffic: boolean;
  request?: string;
  rate: number;
  longestGapMs: number;
  lagSeconds: number;
  /** The shortest time for which a pod went on accepting after its deletion. */
  survivableLagSeconds?: number;
  p99Ms?: number;
}

export interface ScenarioResult {
  name: string;
  verdict: Verdict;
  /** The root cause first. A pass has none, unless the scenario expected a failure. */
  causes: Cause[];
  requests: Requests;
  pods: PodResult[];
  coverage: Coverage;
  ledger?: { acknowledged: number; lost: number; repeated: number };
  notes: string[];
  seconds: { total: number; faults: number };
}

export interface Result {
  format: 1;
  verdict: Verdict;
  scenarios: ScenarioResult[];
}

export function resultOf(scenarios: ScenarioResult[]): Result {
  const worst = (['fail', 'inconclusive'] as const).find((each) => scenarios.some(({ verdict }) => verdict === each));
  return { format: 1, verdict: worst ?? 'pass', scenarios };
}
