/** Like Math.max, for more values than a call can take. */
export const largest = (values: Iterable<number>): number =>
  Iterator.from(values).reduce((most, each) => Math.max(most, each), -Infinity);

export const smallest = (values: Iterable<number>): number =>
  Iterator.from(values).reduce((least, each) => Math.min(least, each), Infinity);
