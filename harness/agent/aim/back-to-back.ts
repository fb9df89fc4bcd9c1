import { errorOf, type PlannedRequest, type Reply, type StoppingPod } from '../../wire/plan.ts';
import { connectionFor } from '../protocols/index.ts';
import type { ReusingClient } from '../routes/reuse.ts';
import type { PortLoad } from './port-load.ts';
import { waitExactlyUntil, waitUntil } from './wait.ts';

/** The pace is at its fastest from a little before the signal is due until the port has closed, which most do within this. */
const aroundSignalMs = { before: 250, after: 2500 };
const afterCloseMs = 250;
const relaxedIntervalMs = 10;
const tooManyRequests = 429;

/**
 * Keeps one connection to a stopping pod busy until the pod ends it, with one request at a time. Between requests it
 * does not read, as a client some way off would not yet have heard. So the connection always ends in one of two ways:
 * a reply that says `Connection: close`, or a request that is cut.
 */
export async function probeBackToBack(
  load: PortLoad,
  client: ReusingClient,
  stopping: StoppingPod,
  nextRequest: () => PlannedRequest,
): Promise<void> {
  const { plan, port, recorder, signal } = load;
  const { pod, from, signalAt } = stopping;
  const { check, timeoutMs, aimIntervalMs = Infinity } = plan;
  if (!check) return;
  let closedAt = Infinity;
  let last: { at: number; ms: number; usualMs: number } | undefined;

  function intervalMs(now: number): number {
    if (load.hasClosed(pod)) closedAt = Math.min(closedAt, now);
    const nearSignal =
      now >= signalAt - aroundSignalMs.before && now <= Math.min(closedAt, signalAt + aroundSignalMs.after);
    const nearClose = now >= closedAt && now <= closedAt + afterCloseMs;
    return Math.max(aimIntervalMs, nearSignal || nearClose ? 0 : relaxedIntervalMs);
  }

  await waitUntil(from, signal);
  // Many servers end a connection after some number of requests, and then another takes its place.
  for (let again = true; again && !signal.aborted && load.accepts(pod);) {
    again = false;
    const connection = connectionFor(check, load.addressOf(stopping), (how) => recorder.ended(pod, { port }, how));
    // No route opens a connection past the lag, so what becomes of the first request is not the pod's fault.
    await new Promise<Reply>((done) => connection.send(check, { timeoutMs }, done));
    while (connection.free && !signal.aborted) {
      const [request, at] = [nextRequest(), performance.now()];
      const reply = await load.probe('aimed', request, (answered) => client.send(connection, pod, request, answered));
      if (reply.error || reply.status === tooManyRequests) break;
      again = reply.closing === true;
      if (!errorOf(request, reply)) last = { at, ms: performance.now() - at, usualMs: client.usualMs(request) };
      connection.pause?.();
      await waitExactlyUntil(at + intervalMs(at), signal);
    }
    connection.close();
  }
  if (last)
    recorder.record('aimed', { pod, port, ms: Math.round(last.ms), usualMs: Math.round(last.usualMs) }, last.at);
}
