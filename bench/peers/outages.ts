export interface Outage {
  /** From the first request. */
  fromMs: number;
  lengthMs: number;
  /** What the server answers meanwhile. Each has its own, so a tool's own report tells which ones it noticed. */
  status: number;
}

/** Two hundred in all, for the statuses from 400 to 599. */
const countsByLengthMs = new Map([
  [1, 100],
  [5, 40],
  [20, 40],
  [200, 20],
]);

export const outageLengthsMs = [...countsByLengthMs.keys()];

/** Outages in a random order, 5 to 45 ms apart, and the same for the same seed. */
export function planOutages(seed: number, startMs: number): Outage[] {
  let state = seed;
  const random = (): number => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  let atMs = startMs;
  return [...countsByLengthMs]
    .flatMap(([lengthMs, length]) => Array.from({ length }, () => ({ lengthMs, order: random() })))
    .toSorted((one, other) => one.order - other.order)
    .map(({ lengthMs }, index) => {
      const fromMs = atMs + 5 + random() * 40;
      atMs = fromMs + lengthMs;
      return { fromMs, lengthMs, status: 400 + index };
    });
}
