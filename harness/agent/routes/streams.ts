import type { EndpointHistory } from '../endpoints.ts';
import { addressOf, type Endpoint, type Plan, type PlannedRequest, type Reply } from '../../wire/plan.ts';
import { openStream } from '../protocols/streams.ts';
import type { Recorder } from '../recorder.ts';

const streamsPerPod = 4;

/** The kept route for WebSockets and event streams: holds some open on every ready pod, and replaces any that ends. */
export function holdStreams(
  plan: Plan,
  nextRequest: () => PlannedRequest,
  endpoints: EndpointHistory,
  recorder: Recorder,
): () => void {
  const held = new Set<{ pod: string; close: () => void }>();

  const pick = endpoints.picker(0);
  const heldOn = (pod: string): number => [...held].filter((stream) => stream.pod === pod).length;

  function hold(endpoint: Endpoint): void {
    const { pod } = endpoint;
    const request = nextRequest();
    const sentAt = performance.now();
    const opened = (reply: Reply): void => {
      // A reconnection has made its point once it is open. Keeping every one would let them pile up.
      if (recorder.reply('kept', request, sentAt, reply, pod) && heldOn(pod) <= streamsPerPod) return;
      held.delete(stream);
      stream.close();
    };
    const ended = (reply: Reply): void => {
      held.delete(stream);
      recorder.ended(pod, { port: request.port, stream: true }, reply);
      // A server that ends every stream at once would be hammered; those wait for the next top-up.
      const next = performance.now() - sentAt > 100 && pick();
      if (next) hold(next);
    };
    const stream = { pod, close: openStream(addressOf(endpoint, plan), request, plan.timeoutMs, opened, ended) };
    held.add(stream);
  }

  function topUp(): void {
    for (const endpoint of endpoints.now) {
      for (let each = heldOn(endpoint.pod); each < streamsPerPod; each++) hold(endpoint);
    }
  }

  topUp();
  const timer = setInterval(topUp, 100);
  return () => {
    clearInterval(timer);
    for (const stream of held) stream.close();
  };
}
