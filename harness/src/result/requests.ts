import { outcomeOf } from '../analysis/requests.ts';
import type { Findings } from '../diagnosis/cause.ts';
import { countOf, sum } from '../support/numbers.ts';
import { excuses, type ExcuseId } from '../verdict/excuses/index.ts';
import type { Requests } from './result.ts';

export function countRequests({ timeline, decision }: Findings): Requests {
  const byStatus: Record<string, number> = {};
  const add = (outcome: string | number, count: number): number =>
    (byStatus[outcome] = (byStatus[outcome] ?? 0) + count);
  const raced = new Set(decision.excused.get('idle-race')?.map(({ failure }) => failure));
  for (const { status, count } of timeline.all('served')) add(status, count);
  // A request that met the idle race is counted once, by its second try.
  for (const failure of timeline.all('failed')) if (!raced.has(failure)) add(outcomeOf(failure), 1);

  const count = (id: ExcuseId): number => decision.excused.get(id)?.length ?? 0;
  const withEffect = (wanted: string): number =>
    sum(excuses.map(({ id, effect }) => (effect === wanted ? count(id) : 0)));
  // They leave the run inconclusive, and are still the service's own.
  const atRest = count('unhealthy-at-rest');
  return {
    sent: sum(Object.values(byStatus)),
    failed: decision.unexcused.length + atRest,
    unsent: countOf(timeline.all('unsent')),
    byStatus,
    raced: raced.size,
    expected: withEffect('none') - raced.size,
    doubtful: withEffect('inconclusive') - atRest,
    excused: Object.fromEntries([...decision.excused].map(([id, { length }]) => [id, length])),
  };
}
