import { isAbsolute, relative, sep } from 'node:path';
import { styleText } from 'node:util';
import type { Finding, LintResult } from '../lint/index.ts';
import { plural } from '../support/text.ts';

type Style = Parameters<typeof styleText>[0];

/** One line that a terminal shows as it is. A manifest's text must not move the cursor, or command a CI runner. */
export const asText = (text: string): string =>
  text
    .replaceAll(/\s*\n\s*/g, ' ')
    .replaceAll(
      /[\p{Cc}\p{Bidi_Control}]|#(?=#\[)/gu,
      (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
    );

const paint = (style: Style, text: string, stream: NodeJS.WritableStream): string => styleText(style, text, { stream });

/** The findings and the waivers, for people, coloured if `stream` takes colour. Empty when there are none. */
export function formatFindings(
  { findings, waived }: LintResult,
  stream: NodeJS.WritableStream = process.stdout,
): string {
  const [error, warning, excused, fixLabel, reasonLabel] = [
    paint('red', 'error  ', stream),
    paint('yellow', 'warning', stream),
    paint('dim', 'waived ', stream),
    paint('green', 'Fix', stream),
    paint('dim', 'Reason', stream),
  ];
  const entry = (label: string, { rule, file, line, workload, message }: Finding, last: string): string =>
    `${label}  ${asText(file)}:${line}  ${asText(workload)}  ${rule}\n         ${asText(message)}\n         ${last}\n\n`;
  return [
    ...findings.map((finding) =>
      entry(finding.severity === 'error' ? error : warning, finding, `${fixLabel}  ${asText(finding.fix)}`),
    ),
    ...waived.map((finding) => entry(excused, finding, `${reasonLabel}  ${asText(finding.reason)}`)),
  ].join('');
}

export function formatLintSummary(
  { findings, waived }: LintResult,
  workloads: number,
  stream: NodeJS.WritableStream = process.stdout,
): string {
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const counts = [plural(errors, 'error'), plural(findings.length - errors, 'warning')];
  if (waived.length > 0) counts.push(`${waived.length} waived`);
  const mark = errors > 0 ? paint('red', '✗', stream) : paint('green', '✓', stream);
  return `${mark} ${plural(workloads, 'workload')} checked: ${counts.join(', ')}\n`;
}

/** A path as GitHub finds it: from the root of the checkout, with forward slashes. */
export function checkoutPath(file: string, root = process.env.GITHUB_WORKSPACE ?? '.'): string {
  const inside = relative(root, file);
  return (inside.split(sep)[0] === '..' || isAbsolute(inside) ? file : inside).replaceAll(sep, '/');
}

/** Workflow commands that put each finding on its line of a pull request. */
export function githubAnnotations(findings: Finding[]): string {
  const data = (text: string): string => text.replaceAll(/[%\r\n]/g, encodeURIComponent);
  const property = (text: string): string => data(asText(text)).replaceAll(/[:,]/g, encodeURIComponent);
  return findings
    .map(({ rule, severity, file, line, workload, message, fix }) => {
      const properties = `file=${property(checkoutPath(file))},line=${line},title=${property(`${rule} (${workload})`)}`;
      return `::${severity} ${properties}::${data(`${asText(message)}\nFix: ${asText(fix)}`)}\n`;
    })
    .join('');
}
