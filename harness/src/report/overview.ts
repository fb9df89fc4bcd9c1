import type { Result, ScenarioResult } from '../result/result.ts';
import { plural } from '../support/text.ts';
import { headline } from './summary.ts';

const ranks = { fail: 0, inconclusive: 1, pass: 2 };

export const worstFirst = (scenarios: ScenarioResult[]): ScenarioResult[] =>
  scenarios.toSorted((one, other) => ranks[one.verdict] - ranks[other.verdict]);

/** The headline of a lone scenario, or `3 scenarios: 1 fail, 2 pass`. */
export function title({ scenarios }: Result): string {
  const [first, second] = scenarios;
  if (first && !second) return headline(first);
  const noun = scenarios.every(({ name, workload }) => workload?.endsWith(`/${name}`)) ? 'workload' : 'scenario';
  const counts = [...Map.groupBy(worstFirst(scenarios), ({ verdict }) => verdict)];
  return `${plural(scenarios.length, noun)}: ${counts.map(([verdict, { length }]) => `${length} ${verdict}`).join(', ')}`;
}

/** Each scenario with its name, numbered if it repeats, for formats that take a name as a key. */
export function distinctlyNamed(scenarios: ScenarioResult[]): [string, ScenarioResult][] {
  const named = new Map<string, ScenarioResult>();
  for (const scenario of scenarios) {
    let distinct = scenario.name;
    for (let count = 2; named.has(distinct); count++) distinct = `${scenario.name} (${count})`;
    named.set(distinct, scenario);
  }
  return [...named];
}

export const overviewColumns = ['Workload', 'Verdict', 'Cause', 'Fix'];

/** The first step of a fix, with the lines of code that belong to it. */
const fixInLine = (fix: string): string => (/^.*(\n .*)*/.exec(fix)?.[0] ?? '').replaceAll(/\s*\n\s*/g, ' ');

/** A scenario's row in the table that several of them open with. */
export function overviewCells({ name, verdict, causes: [cause], requests }: ScenarioResult): string[] {
  const passedOn = requests.excused['passed-on'] ? 'None: it only passed on the errors of another workload.' : '';
  if (verdict === 'pass') return [name, verdict, cause ? `${cause.id}, as expected` : '', passedOn];
  return [name, verdict, cause?.id ?? '', fixInLine(cause?.fix ?? '')];
}
