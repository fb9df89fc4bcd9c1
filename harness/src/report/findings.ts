import type { Finding, LintResult } from '../lint/index.ts';
import { asText, plural } from '../support/text.ts';
import { painter } from './layout.ts';

/** The findings and the waivers, for people, coloured if `stream` takes colour. Empty when there are none. */
export function formatFindings(
  { findings, waived }: LintResult,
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
  ].join('');
}

export function formatLintSummary(
  { findings, waived }: LintResult,
  workloads: number,
  stream: NodeJS.WritableStream = process.stdout,
): string {
  const paint = painter(stream);
  const errors = findings.filter(({ severity }) => severity === 'error').length;
  const counts = [plural(errors, 'error'), plural(findings.length - errors, 'warning')];
  if (waived.length > 0) counts.push(`${waived.length} waived`);
  const mark = errors > 0 ? paint('red', '✗') : paint('green', '✓');
  return `${mark} ${plural(workloads, 'workload')} checked: ${counts.join(', ')}\n`;
}
