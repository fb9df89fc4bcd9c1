/** A list that is known to have a first item. */
export type Some<T> = [T, ...T[]];

export const hasSome = <T>(items: T[]): items is Some<T> => items.length > 0;

export const lastOf = <T>(items: Some<T>): T => items.at(-1) as T;

export const mapSome = <T, U>(items: Some<T>, change: (item: T) => U): Some<U> => items.map(change) as Some<U>;

/** Map.groupBy, with the knowledge that no group is empty. */
export const groupsOf = <T, Key>(items: Iterable<T>, keyOf: (item: T) => Key): Map<Key, Some<T>> =>
  Map.groupBy(items, keyOf) as Map<Key, Some<T>>;
