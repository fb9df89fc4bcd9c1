import type { PlannedRequest, Reply, StoppingPod } from '../../wire/plan.ts';
import { connectionFor } from '../protocols/index.ts';
import type { ReusingClient } from '../routes/reuse.ts';
import type { PortLoad } from './port-load.ts';
import { waitUntil } from './wait.ts';

/** A server that closes its idle connections has been heard to by then. */
const afterBusyMs = 100;

/**
 * A slow request that is sent back to back is in flight at the signal, and its reply may end the connection. So nothing
 * would show how the pod answers a request that comes later. This keeps a connection idle, as a client's pool does, and
 * uses it once the busy ones have ended, if the pod has left it open.
 */
export async function probeIdleConnection(
  load: PortLoad,
  client: ReusingClient,
  stopping: StoppingPod,
  nextRequest: () => PlannedRequest,
  busyEnded: Promise<unknown>,
): Promise<void> {
  const { plan, signal } = load;
  const { check, timeoutMs } = plan;
  const { pod, from } = stopping;
  await waitUntil(from, signal);
  if (!check || signal.aborted || !load.accepts(pod)) return;
  // A server may close an idle connection at any time, so its end is no evidence.
  const connection = connectionFor(check, load.addressOf(stopping), () => {});
  await new Promise<Reply>((done) => connection.send(check, { timeoutMs }, done));
  await busyEnded;
  await waitUntil(performance.now() + afterBusyMs, signal);
  if (connection.free && !signal.aborted) {
    const request = nextRequest();
    await load.probe('aimed', request, (answered) => client.send(connection, pod, request, answered));
  }
  connection.close();
}
