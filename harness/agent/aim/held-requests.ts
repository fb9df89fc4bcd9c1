import type { HeldOutcome } from '../../wire/outcomes.ts';
import type { Request, StoppingPod } from '../../wire/plan.ts';
import { sendHalf } from '../protocols/half-sent.ts';
import type { PortLoad } from './port-load.ts';
import { waitUntil } from './wait.ts';

/** Shorter than servers' timeouts for a request's head, and the longest that a shutdown is ever held up. */
const roundMs = 2000;
/** Rounds change away from the whole and half seconds after the signal, on which most servers close. */
const roundOffsetMs = 1750;
/** A server that is still there this long after it closed its port is waiting for the request. */
const afterCloseMs = 250;
const pollMs = 20;

/**
 * A quick request is never in flight at the signal, so an exit with no drain would look like a drain. This keeps
 * requests half sent to a stopping pod, and completes them once its port has closed. An answer then proves a drain.
 */
export async function holdRequests(load: PortLoad, stopping: StoppingPod): Promise<void> {
  const { plan, signal } = load;
  const { pod, signalAt, holdFrom, holdUntil } = stopping;
  await waitUntil(holdFrom, signal);
  while (plan.check && !signal.aborted && load.accepts(pod) && performance.now() < holdUntil) {
    const rounds = Math.floor((performance.now() - signalAt - roundOffsetMs) / roundMs) + 1;
    const endsAt = Math.min(holdUntil, signalAt + roundOffsetMs + rounds * roundMs);
    // The next round waits for this one, so that a server that counts its requests in flight gets to zero.
    const outcomes = await holdOneRound(load, stopping, plan.check, endsAt);
    if (load.hasClosed(pod) || outcomes.every((outcome) => outcome === 'reset')) return;
  }
}

async function holdOneRound(load: PortLoad, stopping: StoppingPod, check: Request, endsAt: number): Promise<string[]> {
  const { plan, port, recorder, signal } = load;
  const { pod } = stopping;
  const sentAt = performance.now();
  const release = Promise.withResolvers<void>();
  let answerMeans: HeldOutcome | undefined;
  const sent = sendHalf(load.addressOf(stopping), check, release.promise, endsAt - sentAt + plan.timeoutMs);
  const endings = sent.map(async (ending) => {
    const ended = await ending;
    // A server that answers before it has the whole request was not waiting for it, which says nothing.
    const outcome = ended === 'answered' ? answerMeans : ended;
    if (outcome)
      recorder.record('held', { pod, port, ms: Math.round(recorder.earliestUnseen() - sentAt), outcome }, sentAt);
    return ended;
  });

  while (!signal.aborted && !load.hasClosed(pod) && performance.now() < endsAt)
    await waitUntil(Math.min(endsAt, performance.now() + pollMs), signal);
  const hadClosed = load.hasClosed(pod);
  if (hadClosed) await waitUntil(performance.now() + afterCloseMs, signal);
  answerMeans = hadClosed ? 'answered-after-close' : 'answered';
  release.resolve();
  return Promise.all(endings);
}
