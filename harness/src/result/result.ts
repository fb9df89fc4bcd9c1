import type { Cause } from '../diagnosis/index.ts';
import type { ExcuseId } from '../verdict/excuses/index.ts';
import type { Verdict } from '../verdict/verdict.ts';

export type { Cause, CauseId } from '../diagnosis/index.ts';
export type { Verdict };

/** What is not known is null. */
export interface PodResult {
  name: string;
  /** In a run with a release: whether it was a pod of that, or of what was there before. */
  version?: 'old' | 'new';
  /** The fault that was under way. */
  stoppedBy: string;
  killed: boolean;
  exitCode: number | null;
  shutdownSeconds: number | null;
  source: 'metric' | 'log' | 'observed';
  headroomSeconds: number | null;
  /** Probes in flight to it when the signal came. */
  inFlight: number | null;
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
  /** Failed because of a forced kill or an outage that the scenario asked for, on the readiness endpoint, or by another workload's fault. */
  expected: number;
  /** Failed in a way that proves nothing, which makes the run inconclusive. */
  doubtful: number;
  /** All that an excuse covered, by the excuse. */
  excused: Partial<Record<ExcuseId, number>>;
}

/** Something that a run did not test. `text` completes "Not tested:". */
export interface Untested {
  id: 'requests' | 'drain' | 'port' | 'work' | 'workload' | 'shutdown' | 'routing' | 'strategy';
  text: string;
}

/** What a pass is worth. */
export interface Coverage {
  /** False for a workload with no Service, which is judged on its exits alone. */
  traffic: boolean;
  /** Whether each shutdown met work in flight, and finished it. */
  drain: 'proven' | 'untested';
  /** The ports that took load, the main one first. */
  ports: string[];
  /** The notes of a pass begin with these. */
  untested: Untested[];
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
  /** As `deployment/web`. */
  workload?: string;
  verdict: Verdict;
  /** The root cause first. A pass has none, unless the scenario expected a failure. */
  causes: Cause[];
  requests: Requests;
  pods: PodResult[];
  coverage: Coverage;
  ledger?: { acknowledged: number; lost: number; repeated: number };
  /** Why a cluster of the user's was not left as it was found. */
  undoFailed?: string;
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
  return { format: 1, verdict: worst ?? (scenarios.length > 0 ? 'pass' : 'inconclusive'), scenarios };
}
