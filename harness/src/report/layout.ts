import { styleText } from 'node:util';
import { asText } from '../support/text.ts';

type Style = Parameters<typeof styleText>[0];
export type Stream = NodeJS.WritableStream & { columns?: number };

export type Row = [label: string, text: string, style: Style];

/** Colours text if `stream` takes colour. With no stream, the text stays plain. */
export const painter = (stream: Stream | undefined) => (style: Style, text: string) =>
  stream ? styleText(style, text, { stream }) : text;

export function table(rows: string[][]): string[] {
  const cells = rows.map((row) => row.map(asText));
  const widths = (cells[0] ?? []).map((_, column) => Math.max(...cells.map((row) => row[column]?.length ?? 0)));
  return cells.map(
    (row) =>
      `  ${row
        .map((cell, column) => cell.padEnd(widths[column] ?? 0))
        .join('   ')
        .trimEnd()}`,
  );
}

/** Lines that start with a space are code, and are kept whole. */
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
