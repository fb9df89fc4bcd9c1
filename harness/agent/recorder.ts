import { sliceMs } from '../src/timeline/entries.ts';
import type { Entry, EntryKinds, Kind, Route, Observable } from '../src/timeline/entries.ts';
import { accepts, type PlannedRequest, type Reply } from '../wire/plan.ts';

/** Collects the agent's entries, on its own monotonic clock: failures one by one, and successes summed. */
export class Recorder {
  /** When the pacer should next run. */
  wakesAt = Infinity;
  #entries: Entry[] = [];
  readonly #served = new Map<string, Entry<'served'>>();
  readonly #latencies = new Map<Route, Map<number, number>>();
  #latenciesSince = performance.now();
  readonly #observations = new Map<string, number | string>();
  readonly #inFlight = new Map<string, number>();
  readonly #answered = new Map<string, number>();
  #stalls: { from: number; to: number }[] = [];

  record<K extends Kind>(kind: K, fields: EntryKinds[K], at = performance.now()): void {
    this.#entries.push({ kind, at, ...fields } as Entry);
  }

  observe(pod: string, of: Observable, value: number | string, at?: number): void {
    if (this.#observations.get(pod + of) === value) return;
    this.#observations.set(pod + of, value);
    this.record('sight', { pod, of, value }, at);
  }

  /** Counts a request as in flight to `pod` until `done` is called. */
  sending(pod: string, done: (reply: Reply) => void): (reply: Reply) => void {
    this.#inFlight.set(pod, this.inFlightTo(pod) + 1);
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
    const earlier = this.#entries.findLast((entry) => entry.kind === kind) as Entry<typeof kind> | undefined;
    if (earlier) earlier.count++;
    else this.record(kind, { count: 1 });
    return false;
  }

  answered(pod: string, sentAt: number): void {
    this.#answered.set(pod, Math.max(sentAt, this.#answered.get(pod) ?? 0));
  }

  /** Whether the pod has answered anything that was sent after `at`. */
  answeredSince(pod: string, at: number): boolean {
    return (this.#answered.get(pod) ?? 0) > at;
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

  /** Accounts for one request, and says whether it succeeded. */
  reply(route: Route, request: PlannedRequest, sentAt: number, reply: Reply, pod?: string): boolean {
    if (reply.unsent) return this.withheld('unsent');
    const ms = Math.round(performance.now() - sentAt);
    const { status, error, detail } = reply;
    if (pod && !error) this.answered(pod, sentAt);
    if (error || !accepts(request, status!)) {
      const readiness = request.readiness || undefined;
      this.record('failed', { route, pod, error: error ?? 'status', status, detail, ms, readiness }, sentAt);
      return false;
    }
    const at = sentAt - (sentAt % sliceMs);
    const key = `${at}${route}${pod}${status}`;
    let slice = this.#served.get(key);
    if (!slice)
      this.#served.set(key, (slice = { kind: 'served', at, route, pod, status: status!, count: 0, maxMs: 0 }));
    slice.count++;
    slice.maxMs = Math.max(slice.maxMs, ms);

    let counts = this.#latencies.get(route);
    if (!counts) this.#latencies.set(route, (counts = new Map()));
    const bucket = ms < 100 ? ms : Number(ms.toPrecision(2));
    counts.set(bucket, (counts.get(bucket) ?? 0) + 1);
    return true;
  }

  /** Accounts for a long-lived connection that its server has ended. */
  ended(pod: string, { error, detail }: Reply): void {
    if (error) this.record('failed', { route: 'kept', pod, error, detail, ms: 0 });
    else this.record('goodbye', { pod });
  }

  /** Hands over what is complete, or with `all` everything. */
  take(all = false): Entry[] {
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
