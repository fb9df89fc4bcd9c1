import type { Incident } from '../analysis/incidents.ts';
import type { Analysis } from '../analysis/index.ts';
import { excuses, type ExcuseId } from './excuses/index.ts';
import { obligations } from './obligations/index.ts';
import type { Shortfall } from './obligations/obligation.ts';
import { violationsOf, type Violations } from './violations.ts';

export type Verdict = 'pass' | 'fail' | 'inconclusive';

export interface Decision {
  verdict: Verdict;
  /** The failed requests that no excuse covers. */
  unexcused: Incident[];
  excused: Map<ExcuseId, Incident[]>;
  violations: Violations;
  shortfalls: (Shortfall & { obligation: string })[];
  /** The service failed before any fault, so nothing that followed can be held against its shutdown. */
  neverHealthy: boolean;
  /** Someone else changed a live workload during the run, so what failed may be their doing. */
  changedByOthers: boolean;
}

export const hasViolation = (violations: Violations): boolean =>
  Object.values(violations).some(({ length }) => length > 0);

/** A run fails on what went wrong. It passes only if nothing did, nothing is in doubt, and it met each obligation. */
export function decide(analysis: Analysis): Decision {
  const tests = excuses.map((excuse) => ({ id: excuse.id, covers: excuse.covers(analysis) }));
  const byExcuse = Map.groupBy(analysis.incidents, (incident) => tests.find(({ covers }) => covers(incident))?.id);
  const unexcused = byExcuse.get(undefined) ?? [];
  const excused = new Map([...byExcuse].flatMap(([id, incidents]) => (id ? [[id, incidents] as const] : [])));
  const violations = violationsOf(analysis, excused.get('starved-node') ?? []);
  const shortfalls = Object.entries(obligations).flatMap(([obligation, check]) =>
    check(analysis).flatMap((each) =>
      each ? { obligation, ...(typeof each === 'string' ? { reason: each } : each) } : [],
    ),
  );

  const halts = analysis.timeline.all('halt');
  const neverHealthy =
    halts.some(({ why }) => why === 'unhealthy') ||
    (excused.get('unhealthy-at-rest') ?? []).some(({ phase }) => phase === 'baseline');
  const failed = unexcused.length > 0 || hasViolation(violations);
  const inDoubt = excuses.some(({ id, effect }) => effect !== 'none' && excused.has(id));
  const earned = !inDoubt && shortfalls.length === 0 && halts.length === 0 && !analysis.timeline.last('undoFailed');
  const changedByOthers = halts.some(({ why }) => why === 'changed');
  const verdict = neverHealthy || changedByOthers ? 'inconclusive' : failed ? 'fail' : earned ? 'pass' : 'inconclusive';
  return { verdict, unexcused, excused, violations, shortfalls, neverHealthy, changedByOthers };
}
