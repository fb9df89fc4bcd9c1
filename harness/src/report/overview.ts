import type { Result, ScenarioResult } from '../result/result.ts';
import { plural } from '../support/text.ts';
import { headline } from './summary.ts';

const ranks = { fail: 0, inconclusive: 1, pass: 2 };

export const worstFirst = (scenarios: ScenarioResult[]): ScenarioResult[] =>
  scenarios.toSorted((one, other) => ranks[one.verdict] - ranks[other.verdict]);

/** The headline of a lone scenario, or `3 scenarios: 1 fail, 2 pass`. */
export function title({ scenarios }: Result): string {
  if (scenarios.length === 1) return headline(scenarios[0]!);
  const counts = [...Map.groupBy(worstFirst(scenarios), ({ verdict }) => verdict)];
  return `${plural(scenarios.length, 'scenario')}: ${counts.map(([verdict, { length }]) => `${length} ${verdict}`).join(', ')}`;
}

/** The scenarios' names, with a number after each repeat, for formats that take a name as a key. */
export function distinctNames(scenarios: ScenarioResult[]): string[] {
  const names = new Set<string>();
  for (const { name } of scenarios) {
    let distinct = name;
    for (let count = 2; names.has(distinct); count++) distinct = `${name} (${count})`;
    names.add(distinct);
  }
  return [...names];
}
