import { redactEntry, type Redact } from './free-text.ts';
import { Pods } from './pods.ts';
import { runWideKinds, workloadKey, type Entry, type EntryKinds, type Kind } from './entries.ts';

/** A run's entries, by kind and in the order that they arrived. Checks and reports read nothing else. */
export class Timeline {
  readonly pods = new Pods();
  readonly #byKind = new Map<Kind, Entry[]>();
  #endsAt = 0;

  constructor(entries: Iterable<Entry> = []) {
    for (const entry of entries) this.add(entry);
  }

  add(entry: Entry): void {
    const others = this.#byKind.get(entry.kind);
    if (others) others.push(entry);
    else this.#byKind.set(entry.kind, [entry]);
    this.#endsAt = Math.max(this.#endsAt, entry.at);
    this.pods.add(entry);
  }

  all<K extends Kind>(kind: K): readonly Entry<K>[] {
    return (this.#byKind.get(kind) ?? []) as Entry<K>[];
  }

  last<K extends Kind>(kind: K): Entry<K> | undefined {
    return this.all(kind).at(-1);
  }

  get endsAt(): number {
    return this.#endsAt;
  }
}

/** A timeline that is still being written: it has a clock, and can be waited on. */
export class Recording extends Timeline {
  readonly startedAt: Date;
  readonly #origin: number;
  #workload: string | undefined;
  readonly #redact: Redact;
  readonly #listeners = new Set<(entry: Entry) => void>();

  /** All free text passes through `redact` on its way in. A recording of the same run as `sibling` has its clock. */
  constructor(redact: Redact = (text) => text, sibling?: Recording) {
    super();
    this.startedAt = sibling?.startedAt ?? new Date();
    this.#origin = sibling ? sibling.#origin : performance.now();
    this.#redact = redact;
  }

  now(): number {
    return Math.round(performance.now() - this.#origin);
  }

  /** A timestamp of the cluster's as a time of this run. */
  timeOf(stamp: string | Date): number {
    return new Date(stamp).getTime() - this.startedAt.getTime() - (this.last('clock')?.offsetMs ?? 0);
  }

  record<K extends Kind>(kind: K, fields: EntryKinds[K], at = this.now()): void {
    this.add({ kind, at, ...fields } as Entry);
  }

  override add(entry: Entry): void {
    redactEntry(entry, this.#redact);
    if (entry.kind === 'workload') this.#workload = workloadKey(entry);
    if (this.#workload && !runWideKinds.has(entry.kind)) entry.workload ??= this.#workload;
    super.add(entry);
    for (const listener of this.#listeners) listener(entry);
  }

  listen(listener: (entry: Entry) => void): Disposable {
    this.#listeners.add(listener);
    return { [Symbol.dispose]: () => this.#listeners.delete(listener) };
  }

  /** Whether `holds` came true in time. It is asked after each entry, and now and then in case it reads the clock. */
  async until(holds: () => boolean, timeoutMs: number, signal: AbortSignal): Promise<boolean> {
    const deadline = this.now() + timeoutMs;
    let wake = (): void => {};
    using _listener = this.listen(() => wake());
    using _timer = setInterval(() => wake(), 50);
    for (;;) {
      signal.throwIfAborted();
      if (holds()) return true;
      if (this.now() >= deadline) return false;
      await new Promise<void>((resolve) => (wake = resolve));
    }
  }
}
