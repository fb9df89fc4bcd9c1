import type { Endpoint } from '../wire/plan.ts';

/** The Service's ready endpoints, now and as they were. */
export class EndpointHistory {
  readonly #lists: { at: number; ready: Endpoint[] }[] = [{ at: -Infinity, ready: [] }];
  #turn = 0;

  set(at: number, ready: Endpoint[]): void {
    this.#lists.push({ at, ready });
  }

  /** Forgets all but the current list, as if it had always held. */
  settle(): void {
    this.#lists.splice(0, Infinity, { at: -Infinity, ready: this.now });
  }

  get now(): Endpoint[] {
    return this.#lists.at(-1)!.ready;
  }

  /** The next in turn from the list as it was `lagMs` ago. */
  pick(lagMs: number): Endpoint | undefined {
    const then = performance.now() - lagMs;
    const ready = lagMs === 0 ? this.now : this.#lists.findLast((list) => list.at <= then)!.ready;
    return ready[this.#turn++ % ready.length];
  }
}
