import type { Result, ScenarioResult } from '../result/result.ts';
import { asText, plural } from '../support/text.ts';
import { labelled, painter, table, type Row, type Stream } from './layout.ts';
import { title } from './overview.ts';
import { coverageText, headline, marks, podCells, podColumns, tightest } from './summary.ts';

const colours = { pass: 'green', fail: 'red', inconclusive: 'yellow' } as const;
const mostPods = 20;

export function formatScenario(scenario: ScenarioResult, stream?: Stream): string {
  const paint = painter(stream);
  const { verdict, causes, pods, notes } = scenario;
  const shown = tightest(pods, mostPods);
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

export function formatResult(result: Result, stream?: Stream): string {
  const { scenarios, verdict } = result;
  const texts = scenarios.map((scenario) => formatScenario(scenario, stream));
  if (texts.length > 1)
    texts.push(`${painter(stream)([colours[verdict], 'bold'], `${marks[verdict]} ${title(result)}`)}\n`);
  return texts.join('\n');
}
