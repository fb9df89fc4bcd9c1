import type { Cause, Result, ScenarioResult } from '../result/result.ts';
import { asText, formatCount, plural } from '../support/text.ts';
import { certificateTitle, type CertificateLink } from './certificate.ts';
import { fixBlocks } from './fix.ts';
import { html } from './html/template.ts';
import { overviewCells, overviewColumns, title, worstFirst } from './overview.ts';
import { briefNotes, controlText, coverageText, headline, marks, podCells, podColumns, tightest } from './summary.ts';

const most = { pods: 20, rows: 100, reasons: 10 };
/** GitHub refuses a comment of more than 65,536 characters. The rest is room for what is posted with the summary. */
const mostCharacters = 60_000;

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

/** The other code in a fix is in the server's own language. */
const isYaml = (code: string): boolean => /^\w+:\s/.test(code);

const causeBlocks = ({ id, evidence, fix }: Cause): string[] => [
  `**${id}:** ${plain(evidence)}`,
  ...fixBlocks(fix).map(({ code, text }, index) =>
    code ? fenced(text, isYaml(text) ? 'yaml' : '') : `${index === 0 ? '**Fix:** ' : ''}${plain(text)}`,
  ),
];

type Block = string | false;

const joined = (blocks: Block[]): string => blocks.filter(Boolean).join('\n\n');

const list = (items: string[]): string => items.map((item) => `- ${plain(item)}`).join('\n');

/** Markdown is not read inside a `<summary>`, so that text is escaped as HTML. */
function folded(summary: string, blocks: Block[]): Block {
  const body = joined(blocks);
  return body !== '' && `${html`<details><summary>${asText(summary)}</summary>`.markup}\n\n${body}\n\n</details>`;
}

function particulars(scenario: ScenarioResult): Block[] {
  const { pods } = scenario;
  return [
    pods.length > 0 && table(podColumns, tightest(pods, most.pods).map(podCells)),
    pods.length > most.pods && `And ${plural(pods.length - most.pods, 'pod')} with more headroom.`,
    list(briefNotes(scenario)),
  ];
}

/** What went wrong and its fix are in plain view. Among several scenarios, all of one that passed is folded. */
function scenarioBlock(scenario: ScenarioResult, isAlone: boolean): Block {
  const { verdict, causes } = scenario;
  const head = `${marks[verdict]} ${headline(scenario)}`;
  const finding =
    verdict === 'pass'
      ? [causes.length > 0 ? controlText : `**Covered:** ${plain(coverageText(scenario))}`]
      : causes.flatMap(causeBlocks);
  if (verdict === 'pass' && !isAlone) return folded(head, [...finding, ...particulars(scenario)]);
  return joined([`### ${plain(head)}`, ...finding, folded('Pods and notes', particulars(scenario))]);
}

/** Leaves out whole blocks, since one that was cut could leave a fence or a fold open. */
function fitted(blocks: Block[]): string {
  let room = mostCharacters;
  const given = blocks.filter((block) => block !== false);
  const kept = given.filter(({ length }) => {
    const fits = length + 2 <= room;
    if (fits) room -= length + 2;
    return fits;
  });
  return joined([...kept, kept.length < given.length && 'The rest does not fit in a comment. It is in report.html.']);
}

/** summary.md, in GitHub's Markdown and fit for a comment on a pull request. `commands` are those that repeat the run. */
export function toMarkdown(result: Result, commands: string[], certificate?: CertificateLink): string {
  const scenarios = worstFirst(result.scenarios);
  const isAlone = scenarios.length === 1 && !certificate;
  const head = certificate
    ? `${marks[certificate.verdict]} ${certificateTitle(certificate)}`
    : `${marks[result.verdict]} ${title(result)}`;
  const overview = [
    `## ${plain(head)}`,
    list(certificate?.reasons.slice(0, most.reasons) ?? []),
    table(overviewColumns, scenarios.slice(0, most.rows).map(overviewCells)),
    scenarios.length > most.rows && `And ${formatCount(scenarios.length - most.rows)} more, none with a worse verdict.`,
  ];
  return `${fitted([
    '<!-- no502 -->',
    ...(isAlone ? [] : overview),
    ...scenarios.map((scenario) => scenarioBlock(scenario, isAlone)),
    commands.length > 0 && folded('Repeat it', [fenced([...new Set(commands)].join('\n'), 'sh')]),
  ])}\n`;
}
