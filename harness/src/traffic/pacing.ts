import type { Plan, PlannedRequest } from '../../wire/plan.ts';
import { tolerances } from '../analysis/tolerances.ts';
import { slowestRestMs } from './warm-up.ts';

/** Aimed probes at this pace meet an outage of 1 ms, though each wakes a little late. */
export const finestAimMs = 0.7;
/** Back to back at this pace, a slow request is still always in flight. */
export const coarsestFreeAimMs = 10;

interface Pace {
  rate: number;
  pods: number;
  /** no502 chose the rate, and may ease it. */
  mayEase: boolean;
  /** The service could not hold the rate that no502 wanted. */
  isLowered: boolean;
  timeoutMs: number;
  /** How many workloads share the agent, and may all be stopping pods at once. */
  workloads?: number;
}

/** When to ease the rate, and how fast to aim, so that both stay within what the service can hold. */
export function pacing(requests: PlannedRequest[], pace: Pace): Pick<Plan, 'easeAfterMs' | 'aimIntervalMs'> {
  const { rate, pods, mayEase, isLowered, timeoutMs, workloads = 1 } = pace;
  // Past the lag a pod has lost two of its three routes, and aimed probes take no more than their place.
  const withinRateMs = Math.min(tolerances.coarsestAimMs, Math.max(finestAimMs, (2000 * pods) / rate));
  return {
    // Halfway from its usual time to a timeout.
    easeAfterMs: mayEase ? (slowestRestMs(requests) + timeoutMs) / 2 : undefined,
    aimIntervalMs: mayEase && !isLowered ? (workloads > 1 ? coarsestFreeAimMs : finestAimMs) : withinRateMs,
  };
}
