import type { Endpoint } from '../wire/plan.ts';

/** The Service's ready endpoints, now and as they were. */
export class EndpointHistory {
  readonly #lists: { at: number; ready: Endpoint[] }[] = [];
  readonly #listeners = new Set<(left: Endpoint, at: number) => void>();

  set(at: number, ready: Endpoint[]): void {
    const left = this.now.filter(({ pod }) => !ready.some((each) => each.pod === pod));
    this.#lists.push({ at, ready });
    for (const endpoint of left) for (const listener of this.#listeners) listener(endpoint, at);
  }

  /** Tells of each pod that leaves the list from now on. */
  onLeave(listener: (left: Endpoint, at: number) => void): void {
    this.#listeners.add(listener);
  }

  /** Forgets all but the current list, as if it had always held. */
  settle(): void {
    this.#lists.splice(0, Infinity, { at: -Infinity, ready: this.now });
  }

  get now(): Endpoint[] {
    return this.#lists.at(-1)?.ready ?? [];
  }

  /** A function that gives the next in turn from the list as it was `lagMs` ago. Each caller has turns of its own. */
  picker(lagMs: number): () => Endpoint | undefined {
    let turn = 0;
    return () => {
      const then = performance.now() - lagMs;
      const ready = lagMs === 0 ? this.now : (this.#lists.findLast((list) => list.at <= then)?.ready ?? []);
      return ready[turn++ % ready.length];
    };
  }
}
