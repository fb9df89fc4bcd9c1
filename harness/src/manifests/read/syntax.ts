import type { YAMLException } from 'js-yaml';
import { limits } from './limits.ts';

/** Mistakes that the parser knows only by their effects. */
const mistakes: [RegExp, string][] = [
  [
    /(^|\s)\{[{%]/,
    `this is a template that has not been rendered. Name the chart's folder, or render it and pipe it to "-"`,
  ],
  [
    /^[ -]*\u00A0|:\u00A0/,
    'this line has a no-break space, as text copied from a web page often does. Type a plain one',
  ],
  [/^```/, 'this is a Markdown fence. Remove it'],
  [/^\s*\/\//, 'JSON has no comments, and those of YAML begin with #'],
];

/** A parser's error in `text`, which begins at `firstLine` of the file. Never quotes the text: it may be a Secret's. */
export function explainSyntax({ reason, mark }: YAMLException, text: string, file: string, firstLine: number): string {
  const index = mark?.line ?? 0;
  const lines = text.split('\n', index + 1).map((line) => line.replaceAll(/"[^"]*"|'[^']*'|(^|\s)#.*/g, '""'));
  // The parser may notice only on the next line that says something.
  const previous = lines.findLastIndex((line, at) => at < index && !/^\s*("")?$/.test(line));
  for (const at of [previous, index]) {
    const mistake = mistakes.find(([sign]) => sign.test(lines[at] ?? ''));
    if (mistake) return `${file}:${firstLine + at}: ${mistake[1]}.`;
  }
  const problem = reason
    .replace('deficient indentation', 'a quote or a bracket above is not closed, or this line needs indenting')
    .replace(/^nesting exceeded.*/, `nesting is deeper than ${limits.depth} levels`)
    .replace(/(?<=characters):.*|(?<=handle) ".*/s, '');
  return `${file}:${firstLine + index}: cannot read this as YAML: ${problem}.`;
}
