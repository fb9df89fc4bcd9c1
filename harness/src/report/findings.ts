import type { Finding, LintResult } from '../lint/index.ts';
import { asText, plural } from '../support/text.ts';
import { painter } from './layout.ts';

/** The findings, the waivers and what was skipped, for people, coloured if `stream` takes colour. Empty when there are none. */
export function formatFindings(
  { findings, waived, skipped }: LintResult,
  stream: NodeJS.WritableStream = process.stdout,
): string {
  const paint = painter(stream);
  const [error, warning, excused, fixLabel, reasonLabel] = [
    paint('red', 'error  '),
    paint('yellow', 'warning'),
    paint('dim', 'waived '),
    paint('green', 'Fix'),
    paint('dim', 'Reason'),
  ];
  const entry = (label: string, { rule, file, line, workload, message }: Finding, last: string): string =>
    `${label}  ${asText(file)}:${line}  ${asText(workload)}  ${rule}\n         ${asText(message)}\n         ${last}\n\n`;
  return [
    ...findings.map((finding) =>
      entry(finding.severity === 'error' ? error : warning, finding, `${fixLabel}  ${asText(finding.fix)}`),
    ),
    ...waived.map((finding) => entry(excused, finding, `${reasonLabel}  ${asText(finding.reason)}`)),
    ...skipped.map(
      ({ file, line, kind, name, reason }) => `skipped  ${asText(`${file}:${line}  ${kind} ${name}`)} ${reason}.\n\n`,
    ),
  ].join('');
}

export function formatLintSummary(
  { findings, waived, checked }: LintResult,
  stream: NodeJS.WritableStream = process.stdout,
): string {
  const paint = painter(stream);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const counts = [plural(errors, 'error'), plural(findings.length - errors, 'warning')];
  if (waived.length > 0) counts.push(`${waived.length} waived`);
  const mark = errors > 0 ? paint('red', '✗') : paint('green', '✓');
  return `${mark} ${plural(checked.length, 'workload')} checked: ${counts.join(', ')}\n`;
}
