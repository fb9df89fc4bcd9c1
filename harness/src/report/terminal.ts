import type { Result, ScenarioResult } from '../result/result.ts';
import { asText, plural } from '../support/text.ts';
import { labelled, painter, table, type Row, type Stream } from './layout.ts';
import { overviewCells, overviewColumns, title, worstFirst } from './overview.ts';
import { briefNotes, coverageText, headline, marks, podCells, podColumns, tightest } from './summary.ts';

const colours = { pass: 'green', fail: 'red', inconclusive: 'yellow' } as const;
const mostPods = 20;

const paragraphs = (blocks: string[][]): string =>
  blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');

function podLines({ pods }: ScenarioResult, stream?: Stream): string[] {
  const shown = tightest(pods, mostPods);
  const [head = '', ...rows] = table([podColumns, ...shown.map(podCells)]);
  const more = shown === pods ? [] : [`  and ${plural(pods.length - mostPods, 'pod')} with more headroom`];
  return pods.length > 0 ? [painter(stream)('dim', head), ...rows, ...more] : [];
}

/** A pass shows what it covered. Anything else shows what happened, why, and what to do, and leaves the rest to the report. */
export function formatScenario(scenario: ScenarioResult, stream?: Stream, notes = briefNotes(scenario)): string {
  const paint = painter(stream);
  const { verdict, causes, seconds } = scenario;
  const head = `${paint([colours[verdict], 'bold'], `${marks[verdict]} ${asText(headline(scenario))}`)}  ${paint('dim', `${Math.round(seconds.total)} s`)}`;
  const noted = notes.map((note): Row => ['Note', note, 'dim']);
  const explained = causes.flatMap(({ id, evidence, fix }): Row[] => [
    [id, evidence, colours[verdict]],
    ...(verdict === 'pass' ? [] : [['Fix', fix, 'bold'] satisfies Row]),
  ]);
  if (verdict !== 'pass') return paragraphs([[head], labelled([...explained, ...noted], stream)]);
  const covered = labelled([['Covered', coverageText(scenario), 'dim'], ...noted], stream);
  return paragraphs([[head], labelled(explained, stream), podLines(scenario, stream), covered]);
}

/** Several scenarios open with one table. Then come those that did not pass, and each note once. */
export function formatResult(result: Result, stream?: Stream): string {
  const { scenarios, verdict } = result;
  if (scenarios.length < 2) return scenarios.map((scenario) => formatScenario(scenario, stream)).join('');
  const paint = painter(stream);
  const sorted = worstFirst(scenarios);
  const width = Math.max(80, stream?.columns ?? 160);
  const [head = '', ...rows] = table([overviewColumns, ...sorted.map(overviewCells)]).map((line) =>
    line.length > width ? `${line.slice(0, width - 1)}…` : line,
  );
  const noted = scenarios.flatMap((scenario) => briefNotes(scenario).map((note) => ({ note, name: scenario.name })));
  const notes = [...Map.groupBy(noted, ({ note }) => note)].map(([note, own]): Row => [
    'Note',
    own.length === scenarios.length ? note : `${note} (${own.map(({ name }) => name).join(', ')})`,
    'dim',
  ]);
  return [
    paragraphs([
      [paint([colours[verdict], 'bold'], `${marks[verdict]} ${title(result)}`)],
      [paint('dim', head), ...rows],
    ]),
    ...sorted.filter((each) => each.verdict !== 'pass').map((scenario) => formatScenario(scenario, stream, [])),
    paragraphs([labelled(notes, stream)]),
  ]
    .filter(Boolean)
    .join('\n');
}
