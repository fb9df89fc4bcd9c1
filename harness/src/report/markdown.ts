import type { Cause, Result, ScenarioResult } from '../result/result.ts';
import { asText, plural } from '../support/text.ts';
import { fixBlocks } from './fix.ts';
import { overviewCells, overviewColumns, title, worstFirst } from './overview.ts';
import { coverageText, headline, marks, podCells, podColumns, tightest } from './summary.ts';

const mostPods = 20;

/** One line with no markup in it, and nothing that GitHub's dialect takes for a link, an emoji or a formula. */
const plain = (text: string): string =>
  asText(text)
    .trim()
    .replaceAll(/[\\`*_[\]<>|~&#$@]|:(?=\/\/|[\w+-]+:)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?!\d)/gi, '\\$&');

/** A fence ends only at as many backticks as began it. */
function fenced(text: string, language: string): string {
  const fence = '`'.repeat(Math.max(2, ...(text.match(/`+/g) ?? []).map(({ length }) => length)) + 1);
  return [fence + language, ...text.split('\n').map(asText), fence].join('\n');
}

function table(columns: string[], rows: string[][]): string {
  const lines = [columns, columns.map(() => '---'), ...rows.map((row) => row.map(plain))];
  return lines.map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

const causeBlocks = ({ id, evidence, fix }: Cause): string[] => [
  `**${id}:** ${plain(evidence)}`,
  ...fixBlocks(fix).map(({ code, text }, index) =>
    code ? fenced(text, 'yaml') : `${index === 0 ? '**Fix:** ' : ''}${plain(text)}`,
  ),
];

function scenarioBlocks(scenario: ScenarioResult): (string | false)[] {
  const { verdict, causes, pods, notes } = scenario;
  return [
    `### ${marks[verdict]} ${plain(headline(scenario))}`,
    ...causes.flatMap(causeBlocks),
    verdict === 'pass' && `**Covered:** ${plain(coverageText(scenario))}`,
    pods.length > 0 && table(podColumns, tightest(pods, mostPods).map(podCells)),
    pods.length > mostPods && `And ${plural(pods.length - mostPods, 'pod')} with more headroom.`,
    notes.map((note) => `- ${plain(note)}`).join('\n'),
  ];
}

/** summary.md, in GitHub's Markdown. `commands` are those that repeat the run. */
export function toMarkdown(result: Result, commands: string[]): string {
  const blocks = [
    '<!-- no502 -->',
    result.scenarios.length > 1 && `## ${marks[result.verdict]} ${plain(title(result))}`,
    result.scenarios.length > 1 && table(overviewColumns, worstFirst(result.scenarios).map(overviewCells)),
    ...worstFirst(result.scenarios).flatMap(scenarioBlocks),
    commands.length > 0 && `Repeat it:\n\n${fenced([...new Set(commands)].join('\n'), 'sh')}`,
  ];
  return `${blocks.filter(Boolean).join('\n\n')}\n`;
}
