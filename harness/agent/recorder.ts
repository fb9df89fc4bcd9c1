import { sliceMs } from '../wire/outcomes.ts';
import type { AgentEntry, AgentEntryKinds, AgentKind, Observable } from '../wire/outcomes.ts';
import { errorOf, type PlannedRequest, type Reply } from '../wire/plan.ts';
import type { Route } from '../wire/routes.ts';

/** A connection that was idle for longer has met a timeout, and no shutdown. */
const longestIdleMs = 1000;

/** Collects the agent's entries, on its own monotonic clock: failures one by one, and successes summed. */
export class Recorder {
  /** When the pacer should next run. */
  wakesAt = Infinity;
  #entries: AgentEntry[] = [];
  readonly #served = new Map<string, AgentEntry<'served'>>();
  readonly #latencies = new Map<Route, Map<number, number>>();
  #latenciesSince = performance.now();
  readonly #observations = new Map<string, number | string>();
  readonly #inFlight = new Map<string, number>();
  readonly #answered = new Map<string, number>();
  #stalls: { from: number; to: number }[] = [];

  record<K extends AgentKind>(kind: K, fields: AgentEntryKinds[K], at = performance.now()): void {
    this.#entries.push({ kind, at, ...fields } as AgentEntry);
  }

  observe(pod: string, of: Observable, value: number | string, at?: number, port?: number): void {
    if (this.observed(pod, of, port) === value) return;
    this.#observations.set(pod + of + port, value);
    this.record('observation', { pod, of, value, port }, at);
  }

  observed(pod: string, of: Observable, port?: number): number | string | undefined {
    return this.#observations.get(pod + of + port);
  }

  /** Counts a request as in flight to `pod` until `done` is called. */
  sending(pod: string, done: (reply: Reply) => void): (reply: Reply) => void {
    this.#inFlight.set(pod, this.inFlightTo(pod) + 1);
    if (!this.#answered.has(pod)) this.#answered.set(pod, performance.now());
    return (reply) => {
      this.#inFlight.set(pod, this.inFlightTo(pod) - 1);
      done(reply);
    };
  }

  inFlightTo(pod: string): number {
    return this.#inFlight.get(pod) ?? 0;
  }

  /** Counts a request that was due and did not go out. */
  withheld(kind: 'eased' | 'unsent'): false {
    const earlier = this.#entries.findLast((entry) => entry.kind === kind) as AgentEntry<typeof kind> | undefined;
    if (earlier) earlier.count++;
    else this.record(kind, { count: 1 });
    return false;
  }

  answered(pod: string, sentAt: number): void {
    this.#answered.set(pod, Math.max(sentAt, this.#answered.get(pod) ?? 0));
  }

  /** When the latest request that the pod has answered was sent, or with no answer yet, the first. */
  caughtUpTo(pod: string): number {
    return this.#answered.get(pod) ?? 0;
  }

  stalled(from: number, to: number): void {
    this.#stalls = [...this.#stalls.slice(-20), { from, to }];
    if (to - from >= 100) this.record('stall', { ms: Math.round(to - from) }, from);
  }

  /** How much of the time since `at` the agent itself stood still. */
  stalledSince(at: number): number {
    // After a stall, a reply may be read before the pacer has had its turn to record it.
    const stalls = [...this.#stalls, { from: this.wakesAt + 5, to: performance.now() }];
    return stalls.reduce((sum, { from, to }) => sum + Math.max(0, to - Math.max(from, at)), 0);
  }

  /** The earliest that something which the agent sees now can have happened: now, unless it has just stood still. */
  earliestUnseen(): number {
    const now = performance.now();
    const stall = this.#stalls.at(-1);
    return Math.min(now, this.wakesAt, stall && now - stall.to < 5 ? stall.from : Infinity);
  }

  /** Accounts for one request, and says whether it succeeded. */
  reply(route: Route, request: PlannedRequest, sentAt: number, reply: Reply, pod?: string): boolean {
    if (reply.unsent) return this.withheld('unsent');
    const ms = Math.round(reply.ms ?? performance.now() - sentAt);
    const { status, detail, reuse, retry } = reply;
    const { port } = request;
    if (pod && !reply.error) this.answered(pod, sentAt);
    const error = errorOf(request, reply);
    if (error) {
      const readiness = request.readiness || undefined;
      this.record('failed', { route, pod, port, error, status, detail, ms, readiness, reuse, retry }, sentAt);
      return false;
    }
    const at = sentAt - (sentAt % sliceMs);
    const key = `${at}${route}${pod}${status}${port}`;
    let slice = this.#served.get(key);
    if (!slice)
      this.#served.set(key, (slice = { kind: 'served', at, route, pod, port, status: status!, count: 0, maxMs: 0 }));
    slice.count++;
    slice.maxMs = Math.max(slice.maxMs, ms);

    let counts = this.#latencies.get(route);
    if (!counts) this.#latencies.set(route, (counts = new Map()));
    const bucket = ms < 100 ? ms : Number(ms.toPrecision(2));
    counts.set(bucket, (counts.get(bucket) ?? 0) + 1);
    return true;
  }

  /** Accounts for a kept connection or a stream that its server has ended. */
  ended(pod: string, { port, stream }: { port?: number; stream?: true }, { error, detail, idleMs }: Reply): void {
    if (error) this.record('failed', { route: 'kept', pod, port, error, detail, ms: 0 });
    else if (idleMs === undefined) this.record('goodbye', { pod, port, stream });
    else if (idleMs <= longestIdleMs) this.record('closed', { pod, port, idleMs: Math.round(idleMs) });
  }

  /** Hands over what is complete, or with `all` everything. */
  take(all = false): AgentEntry[] {
    const now = performance.now();
    for (const [key, slice] of this.#served) {
      if (!all && now < slice.at + sliceMs + slice.maxMs + 10) continue;
      this.#served.delete(key);
      this.#entries.push(slice);
    }
    if (all || now - this.#latenciesSince >= 1000) {
      for (const [route, counts] of this.#latencies) {
        this.record('latency', { route, counts: Object.fromEntries(counts) }, this.#latenciesSince);
      }
      this.#latencies.clear();
      this.#latenciesSince = now;
    }
    const entries = this.#entries;
    this.#entries = [];
    return entries;
  }
}
