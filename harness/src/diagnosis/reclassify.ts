import type { Blame, Ruling } from './blame.ts';

/**
 * A listener that closes resets the connections that wait in its queue, and only a pod that is still routed to has any.
 * They are part of the routing lag, unless the pod also dropped a request that it had read, which ends with no reset.
 */
export function withoutBacklog(rulings: Ruling[]): Ruling[] {
  const podsOf = (some: Ruling[]) => new Set(some.map(({ pod }) => pod));
  // Behind a proxy, a reset and a close look the same.
  const wasRead = ({ blame, failure: { route, error, detail } }: Ruling): boolean =>
    blame === 'requests-cut' && (error !== 'cut' || ((route === 'new' || route === 'kept') && detail !== 'ECONNRESET'));
  const queued = podsOf(rulings.filter(({ blame }) => blame === 'routing-lag')).difference(
    podsOf(rulings.filter(wasRead)),
  );
  return rulings.map((ruling) =>
    ruling.blame === 'requests-cut' && queued.has(ruling.pod) ? { ...ruling, blame: 'routing-lag' } : ruling,
  );
}

const mayBeHabit: Blame[] = ['errors-while-draining', 'ready-too-early', 'sidecar-order', 'requests-cut'];

/** Failures that undisturbed pods give about as often have nothing to do with starting or stopping. */
export function withoutBackground(rulings: Ruling[]): Ruling[] {
  const bySymptom = (some: Ruling[]) =>
    Map.groupBy(some, ({ failure: { error, status } }) => (error === 'status' ? status : error));
  const steady = bySymptom(
    rulings.filter(({ blame, failure }) => (blame === 'unexplained' || blame === 'resting') && failure.pod),
  );
  const habits = mayBeHabit.filter((habit) =>
    bySymptom(rulings.filter(({ blame }) => blame === habit))
      .entries()
      .every(([symptom, { length }]) => (steady.get(symptom)?.length ?? 0) * 3 >= length),
  );
  return rulings.map((ruling) => (habits.includes(ruling.blame) ? { ...ruling, blame: 'unexplained' } : ruling));
}
