import type { EndpointHistory } from '../endpoints.ts';
import { accepts, type Endpoint, type Plan, type PlannedRequest, type Reply } from '../plan.ts';
import { openStream } from '../protocols/streams.ts';
import type { Recorder } from '../recorder.ts';

const streamsPerPod = 4;

/** The kept route for WebSockets and event streams: holds some open on every ready pod, and replaces any that ends. */
export function holdStreams(
  plan: Plan,
  request: PlannedRequest,
  endpoints: EndpointHistory,
  recorder: Recorder,
): () => void {
  const held = new Set<{ pod: string; close: () => void }>();

  function hold({ pod, ip }: Endpoint): void {
    const sentAt = performance.now();
    const opened = (reply: Reply): void => {
      recorder.reply('kept', request, sentAt, reply, pod);
      if (reply.error || !accepts(request, reply.status!)) held.delete(stream);
    };
    const ended = (reply: Reply): void => {
      held.delete(stream);
      if (reply.error) recorder.reply('kept', request, performance.now(), reply, pod);
      else recorder.record('goodbye', { pod });
      // A server that ends every stream at once would be hammered; those wait for the next top-up.
      const next = performance.now() - sentAt > 100 && endpoints.pick(0);
      if (next) hold(next);
    };
    const address = { host: ip, port: plan.podPort, tls: plan.tls };
    const stream = { pod, close: openStream(address, request, plan.timeoutMs, opened, ended) };
    held.add(stream);
  }

  function topUp(): void {
    for (const endpoint of endpoints.now) {
      const count = [...held].filter(({ pod }) => pod === endpoint.pod).length;
      for (let each = count; each < streamsPerPod; each++) hold(endpoint);
    }
  }

  topUp();
  const timer = setInterval(topUp, 100);
  return () => {
    clearInterval(timer);
    for (const stream of held) stream.close();
  };
}
