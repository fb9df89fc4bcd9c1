/** Like Math.max, for more values than a call can take. */
export const largest = (values: Iterable<number>): number =>
  Iterator.from(values).reduce((most, each) => Math.max(most, each), -Infinity);

export const smallest = (values: Iterable<number>): number =>
  Iterator.from(values).reduce((least, each) => Math.min(least, each), Infinity);

export const sum = (values: number[]): number => values.reduce((total, each) => total + each, 0);

/** The sum of the entries' counts. */
export const countOf = (entries: readonly { count: number }[]): number => sum(entries.map(({ count }) => count));

/** The least value that `share` of all are within. Each value comes with how often it was seen. */
export function percentile(counts: [value: number, count: number][], share: number): number | undefined {
  let left = share * sum(counts.map(([, count]) => count));
  return counts.toSorted(([one], [other]) => one - other).find(([, count]) => (left -= count) <= 0)?.[0];
}

export function median(values: number[]): number {
  const sorted = values.toSorted((one, other) => one - other);
  return (sorted[(sorted.length - 1) >> 1]! + sorted[sorted.length >> 1]!) / 2;
}
