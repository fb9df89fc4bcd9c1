import { dump } from 'js-yaml';
import type { Result } from '../result/result.ts';
import { asText } from '../support/text.ts';
import { labelled, painter, type Row, type Stream } from './layout.ts';
import { formatResult } from './terminal.ts';

interface TuningReport {
  before: Result;
  after: Result | null;
  reasons: string[];
  /** The patches. */
  yaml: string | null;
  values: object | null;
  byHand: string[];
  diff: string | null;
  folder: string;
}

export function formatTuning(
  { before, after, reasons, yaml, values, byHand, diff, folder }: TuningReport,
  stream: Stream,
): string {
  const section = (label: string, texts: string[]): Row[] =>
    texts.map((text, index) => [index > 0 ? '' : label, text, 'bold']);
  const rows = [
    ...section(
      yaml ? 'Changes' : 'No patch',
      yaml && !after ? ['None: it passes, and lint has no error to mend.', ...reasons] : reasons,
    ),
    ...section('Values', values ? [dump(values).trimEnd().replaceAll(/^/gm, ' ')] : []),
    ...section('By hand', byHand.length > 0 ? [...byHand, 'No file was edited.'] : []),
  ];
  const parts = [
    `Before\n${formatResult(before, stream)}`,
    after && `After\n${formatResult(after, stream)}`,
    `${labelled(rows, stream).join('\n')}\n`,
    diff === null ? after && yaml : formatDiff(diff, stream),
    `The runs are in ${folder}\n`,
  ];
  return `\n${parts.filter(Boolean).join('\n')}`;
}

function formatDiff(diff: string, stream: Stream): string {
  const paint = painter(stream);
  const lines = diff.split(/\r?\n/).map(asText);
  return lines
    .map((line) => (line.startsWith('+') ? paint('green', line) : line.startsWith('-') ? paint('red', line) : line))
    .join('\n');
}
