import { details } from '../../wire/outcomes.ts';
import {
  addressOf,
  errorOf,
  isIdempotent,
  type Endpoint,
  type Plan,
  type PlannedRequest,
  type Reply,
} from '../../wire/plan.ts';
import type { EndpointHistory } from '../endpoints.ts';
import type { Connection } from '../protocols/connection.ts';
import { ask } from '../protocols/index.ts';
import type { Recorder } from '../recorder.ts';
import type { Answered } from './route.ts';

export interface ReusingClient {
  send(on: Pick<Connection, 'send'>, pod: string, request: PlannedRequest, answered: Answered): void;
  /** The least that the request has taken so far. */
  usualMs(request: PlannedRequest): number;
}

/**
 * Sends on kept connections as real clients do. When one ends with no byte of the reply, a request that may be repeated
 * goes to a ready pod. Both tries are reported, with what is known of the first.
 */
export function reusingClient(plan: Plan, endpoints: EndpointHistory, recorder: Recorder): ReusingClient {
  const options = { timeoutMs: plan.timeoutMs };
  const pick = endpoints.picker(0);
  const quickestMs = new Map<number | undefined, number>();
  const usualMs = ({ index, restMs = 0 }: PlannedRequest): number => quickestMs.get(index) ?? restMs;

  /** The pod that closed may still be listed, if it has no hook. */
  function otherThan(pod: string): Endpoint | undefined {
    const next = pick();
    return next?.pod === pod ? pick() : next;
  }

  async function tryAgain(request: PlannedRequest, reply: Reply, pod: string, sentAt: number, answered: Answered) {
    const ms = performance.now() - sentAt;
    const known = {
      usualMs: Math.round(usualMs(request)),
      overtakenMs: Math.max(0, Math.round(recorder.caughtUpTo(pod) - sentAt)),
      stalledMs: Math.round(recorder.stalledSince(sentAt)),
    };
    const refused = reply.detail === details.refusedStream;
    const mayRepeat = refused || isIdempotent(request);
    const other = mayRepeat ? otherThan(pod) : undefined;
    const [unread, again] = await Promise.all([
      refused || reply.unread,
      other &&
        ask(addressOf(other, plan), request, options).then((second) => ({
          ...second,
          ms: performance.now() - sentAt,
        })),
    ]);
    const first = { ...reply, ms, reuse: { ...known, unread: unread === true } };
    if (!mayRepeat) return answered(first, pod);
    if (!other || !again || again.unsent) return answered({ ...first, retry: 'not-sent' }, pod);
    if (errorOf(request, again)) return answered({ ...first, retry: 'failed' }, pod);
    answered({ ...first, retry: 'succeeded' }, pod, { reply: again, pod: other.pod });
  }

  return {
    usualMs,
    send(connection, pod, request, answered) {
      const sentAt = performance.now();
      const done = recorder.sending(pod, (reply) => {
        if (reply.error === 'cut' && (reply.unanswered || reply.detail === details.refusedStream))
          return void tryAgain(request, reply, pod, sentAt, answered);
        if (!errorOf(request, reply))
          quickestMs.set(
            request.index,
            Math.min(quickestMs.get(request.index) ?? Infinity, performance.now() - sentAt),
          );
        answered(reply, pod);
      });
      connection.send(request, options, done);
    },
  };
}
