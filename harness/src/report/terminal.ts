import { styleText } from 'node:util';
import type { Result, ScenarioResult } from '../checks/result.ts';
import { plural } from '../support/text.ts';
import { asText } from './findings.ts';
import { coverageText, headline, marks, podCells, podColumns } from './summary.ts';

type Style = Parameters<typeof styleText>[0];
type Stream = NodeJS.WritableStream & { columns?: number };

export type Row = [label: string, text: string, style: Style];

const colours = { pass: 'green', fail: 'red', inconclusive: 'yellow' } as const;
const mostPods = 20;

/** Colours text if `stream` takes colour. With no stream, the text stays plain. */
export const painter = (stream: Stream | undefined) => (style: Style, text: string) =>
  stream ? styleText(style, text, { stream }) : text;

export function table(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(asText));
  const widths = cells[0]!.map((_, column) => Math.max(...cells.map((row) => row[column]!.length)));
  return cells.map(
    (row) =>
      `  ${row
        .map((cell, column) => cell.padEnd(widths[column]!))
        .join('   ')
        .trimEnd()}`,
  );
}

/** Lines that start with a space are YAML, and are kept whole. */
const wrap = (text: string, width: number): string[] =>
  text
    .split('\n')
    .map(asText)
    .flatMap((line) =>
      line.startsWith(' ') ? line : (line.match(new RegExp(`\\S.{0,${width - 1}}(?=\\s|$)|\\S+`, 'g')) ?? []),
    );

/** Texts in a column, each beside its label. */
export function labelled(rows: Row[], stream?: Stream): string[] {
  const indent = Math.max(0, ...rows.map(([label]) => label.length)) + 3;
  const width = Math.max(40, Math.min(stream?.columns ?? 100, 120) - indent - 2);
  return rows.flatMap(([label, text, style]) =>
    wrap(text, width).map(
      (line, index) => `  ${index === 0 ? painter(stream)(style, label.padEnd(indent)) : ' '.repeat(indent)}${line}`,
    ),
  );
}

export function formatScenario(scenario: ScenarioResult, stream?: Stream): string {
  const paint = painter(stream);
  const { verdict, causes, pods, notes } = scenario;
  const shown =
    pods.length > mostPods
      ? pods.toSorted((one, other) => one.headroomSeconds - other.headroomSeconds).slice(0, mostPods)
      : pods;
  const [head, ...rows] = table([podColumns, ...shown.map(podCells)]);
  const blocks = [
    [
      `${paint([colours[verdict], 'bold'], `${marks[verdict]} ${asText(headline(scenario))}`)}  ${paint('dim', `${Math.round(scenario.seconds.total)} s`)}`,
    ],
    labelled(
      causes.flatMap(({ id, evidence, fix }): Row[] => [
        [id, evidence, colours[verdict]],
        ['Fix', fix, 'bold'],
      ]),
      stream,
    ),
    pods.length > 0
      ? [
          paint('dim', head!),
          ...rows,
          ...(shown === pods ? [] : [`  and ${plural(pods.length - mostPods, 'pod')} with more headroom`]),
        ]
      : [],
    labelled(
      [
        ...(verdict === 'pass' ? [['Covered', coverageText(scenario), 'dim'] as Row] : []),
        ...notes.map((note): Row => ['Note', note, 'dim']),
      ],
      stream,
    ),
  ];
  return blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => `${lines.join('\n')}\n`)
    .join('\n');
}

export function formatResult({ scenarios, verdict }: Result, stream?: Stream): string {
  const texts = scenarios.map((scenario) => formatScenario(scenario, stream));
  const counts = Map.groupBy(scenarios, (scenario) => scenario.verdict)
    .entries()
    .map(([each, { length }]) => `${length} ${each}`);
  const total = `${marks[verdict]} ${plural(scenarios.length, 'scenario')}: ${[...counts].join(', ')}`;
  return [...texts, ...(scenarios.length > 1 ? [`${painter(stream)([colours[verdict], 'bold'], total)}\n`] : [])].join(
    '\n',
  );
}
