import type { EndpointHistory } from '../endpoints.ts';
import { isStream, type Endpoint, type Plan, type PlannedRequest, type Reply } from '../../wire/plan.ts';
import { sendOnce } from '../protocols/index.ts';
import type { Recorder } from '../recorder.ts';
import { Pool } from './pool.ts';
import type { Answered, Sender } from './route.ts';

/** A client that holds its connections for as long as each pod allows, and opens new ones only to ready pods. */
export class KeptRoute implements Sender {
  readonly #plan: Plan;
  readonly #endpoints: EndpointHistory;
  readonly #recorder: Recorder;
  readonly #pools = new Map<string, Pool>();
  #quickestMs = Infinity;
  #turns: string[] = [];

  constructor(plan: Plan, endpoints: EndpointHistory, recorder: Recorder) {
    this.#plan = plan;
    this.#endpoints = endpoints;
    this.#recorder = recorder;
  }

  send(request: PlannedRequest, answered: Answered): boolean {
    if (isStream(request)) return false;
    const pod = this.#next(request);
    if (!pod) {
      // With no Service there is no capacity to lose: a lone container is simply stopping.
      if (this.#plan.routes.length === 1) return false;
      answered({ error: 'no-endpoint' });
      return true;
    }
    const sentAt = performance.now();
    const done = this.#recorder.sending(pod, (reply) => {
      const ms = performance.now() - sentAt;
      if (!reply.error) {
        if (this.#plan.requests.length === 1) this.#quickestMs = Math.min(this.#quickestMs, ms);
        this.#recorder.observe(pod, 'keepalive', reply.closing ? 'off' : 'on');
        return answered(reply, pod);
      }
      const awakeMs = ms - this.#recorder.stalledSince(sentAt);
      const answeredLater = this.#recorder.answeredSince(pod, sentAt + raceMs);
      if (!isIdleRace(request, reply, awakeMs, answeredLater, this.#plan.tls && this.#quickestMs <= raceMs))
        return answered(reply, pod);
      this.#tryAgain(
        request,
        () => answered(reply, pod),
        (again, to) => answered(again, to, { pod, ms }),
      );
    });
    this.#pools.get(pod)!.send(request, { timeoutMs: this.#plan.timeoutMs }, done);
    return true;
  }

  close(): void {
    for (const pool of this.#pools.values()) pool.close();
  }

  /** Each pod has its turn: a ready one always, and another while it has a free connection. */
  #next(request: PlannedRequest): string | undefined {
    const ready = this.#endpoints.now;
    for (let rounds = 0; rounds < 2; rounds++) {
      for (let pod; (pod = this.#turns.pop());) {
        if (this.#pools.get(pod)!.canReuse(request) || ready.some((each) => each.pod === pod)) return pod;
      }
      for (const [pod, pool] of this.#pools) if (!pool.open) this.#pools.delete(pod);
      for (const endpoint of ready) if (!this.#pools.has(endpoint.pod)) this.#addPool(endpoint);
      this.#turns = [...this.#pools.keys()];
    }
    return undefined;
  }

  #addPool(endpoint: Endpoint): void {
    const { pod } = endpoint;
    this.#pools.set(pod, new Pool(this.#addressOf(endpoint), (reply) => this.#recorder.ended(pod, reply)));
  }

  #addressOf({ ip }: Endpoint) {
    return { host: ip, port: this.#plan.podPort, tls: this.#plan.tls };
  }

  #tryAgain(request: PlannedRequest, failed: () => void, succeeded: (reply: Reply, pod?: string) => void): void {
    const endpoint = this.#endpoints.pick(0);
    // A lone container has no other to try.
    if (!endpoint) return this.#plan.routes.length === 1 ? succeeded({}) : failed();
    sendOnce(this.#addressOf(endpoint), request, { timeoutMs: this.#plan.timeoutMs }, (reply) =>
      reply.error && !reply.unsent ? failed() : succeeded(reply, endpoint.pod),
    );
  }
}

const idempotentMethods = new Set(['GET', 'HEAD', 'OPTIONS', 'PUT', 'DELETE', 'TRACE']);

const raceMs = 20;

/**
 * The race in HTTP itself: the server closed an idle connection just as it was reused. HTTP/2 says so outright. A
 * server that is starved of CPU takes longer over it. That shows as a reset, since it never read the request, from
 * a pod that has answered nothing that was sent later. TLS says goodbye before the reset and so hides it. There, a
 * request that the server can answer within the race's own time is given the same allowance.
 */
export function isIdleRace(
  request: PlannedRequest,
  reply: Reply,
  ms: number,
  answeredLater: boolean,
  quickOnTls = false,
): boolean {
  if (reply.detail === 'REFUSED_STREAM') return true;
  const idempotent = idempotentMethods.has(request.method) || 'idempotency-key' in request.headers;
  const unread = (reply.detail === 'ECONNRESET' || quickOnTls) && !answeredLater;
  return idempotent && reply.error === 'cut' && reply.unanswered === true && (ms <= raceMs || unread);
}
