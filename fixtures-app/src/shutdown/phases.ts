import { once } from 'node:events';
import { log } from '../log.ts';

export interface Phase {
  name: string;
  budgetSeconds: number;
  /** `deadline` aborts when the budget is spent. The shutdown then moves on, whether or not this has ended. */
  stop(deadline: AbortSignal): Promise<void>;
}

export interface Durations {
  totalSeconds: number;
  phaseSeconds: Map<string, number>;
}

const secondsSince = (startMs: number) => Math.round(performance.now() - startMs) / 1000;

/** Runs the phases in order. Each has its own clock, so one that fails or overruns takes nothing from the next. */
export async function runPhases(phases: Phase[]): Promise<Durations> {
  const startMs = performance.now();
  const phaseSeconds = new Map<string, number>();
  for (const phase of phases) {
    const phaseStartMs = performance.now();
    await stopWithinBudget(phase);
    const seconds = secondsSince(phaseStartMs);
    phaseSeconds.set(phase.name, seconds);
    log.info({ phase: phase.name, phase_s: seconds }, 'phase ended');
  }
  return { totalSeconds: secondsSince(startMs), phaseSeconds };
}

async function stopWithinBudget(phase: Phase): Promise<void> {
  const deadline = new AbortController();
  const timer = setTimeout(() => {
    log.warn({ phase: phase.name, budget_s: phase.budgetSeconds }, 'phase outran its budget');
    deadline.abort();
  }, phase.budgetSeconds * 1000);
  try {
    await Promise.race([phase.stop(deadline.signal), once(deadline.signal, 'abort')]);
  } catch (err) {
    log.error({ phase: phase.name, err }, 'phase failed');
  } finally {
    clearTimeout(timer);
  }
}
