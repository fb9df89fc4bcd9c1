import { errorOf } from '../../wire/plan.ts';
import type { Entry } from '../timeline/entries.ts';
import { Unhealthy } from '../traffic/warm-up.ts';
import { messageOf, SetupError } from '../support/errors.ts';
import type { Recording } from '../timeline/timeline.ts';

/** The workload did not get to where it should in time. */
export class Stuck extends Error {}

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
