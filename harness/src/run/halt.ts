import { errorOf } from '../../wire/plan.ts';
import type { Entry } from '../timeline/entries.ts';
import { Unhealthy } from '../traffic/warm-up.ts';
import { messageOf, SetupError } from '../support/errors.ts';
import type { Recording } from '../timeline/timeline.ts';
import type { RunContext } from './context.ts';

/** The workload did not get to where it should in time. */
export class Stuck extends Error {}

export const isGoing = ({ signal }: { signal: AbortSignal }): boolean => !signal.aborted;

/** Takes each workload that has not halted through a phase, all at once. One that halts does not stop the others. */
export async function inEach<Run extends Pick<RunContext, 'signal' | 'timeline' | 'lifetime'>>(
  runs: Run[],
  phase: (run: Run) => unknown,
): Promise<void> {
  await Promise.all(
    runs
      .filter(isGoing)
      .map((run) => Promise.try(phase, run).catch((error: unknown) => recordHalt(error, run.timeline, run.lifetime))),
  );
}

/** Records why the run cannot go on. What is no matter of the workload or the environment is thrown on. */
export function recordHalt(error: unknown, timeline: Recording, interrupt: AbortSignal): void {
  if (timeline.last('halt')) return;
  const reason = messageOf(error);
  if (interrupt.aborted) timeline.record('halt', { why: 'interrupted', reason: 'The run was interrupted.' });
  else if (error instanceof SetupError) timeline.record('halt', { why: 'environment', reason });
  else if (error instanceof Stuck && timeline.last('fault')) timeline.record('halt', { why: 'stuck', reason });
  else if (error instanceof Stuck) timeline.record('halt', { why: 'unhealthy', reason });
  else if (error instanceof Unhealthy) timeline.record('halt', { why: 'unhealthy', reason, failure: failureOf(error) });
  else throw error;
}

function failureOf({ tried }: Unhealthy): Entry<'halt'>['failure'] {
  if (!tried) return undefined;
  const { status, detail, ms = 0 } = tried.reply;
  return { error: errorOf(tried.request, tried.reply)!, status, detail, ms: Math.round(ms) };
}
