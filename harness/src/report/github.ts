import { isAbsolute, relative, sep } from 'node:path';
import type { Finding } from '../lint/index.ts';
import { asText } from '../support/text.ts';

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
