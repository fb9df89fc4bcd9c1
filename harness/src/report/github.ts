import { isAbsolute, relative, sep } from 'node:path';
import type { Finding } from '../lint/index.ts';
import type { Unreadable } from '../manifests/read/apart.ts';
import { asText } from '../support/text.ts';
import { reachOf } from './findings.ts';

/** A path as GitHub finds it: from the root of the checkout, with forward slashes. */
export function checkoutPath(file: string, root = process.env.GITHUB_WORKSPACE ?? '.'): string {
  const inside = relative(root, file);
  return (inside.split(sep)[0] === '..' || isAbsolute(inside) ? file : inside).replaceAll(sep, '/');
}

/** Workflow commands that put each finding on its line of a pull request. */
export function githubAnnotations(findings: Finding[], unreadable: Unreadable[] = []): string {
  const data = (text: string): string => text.replaceAll(/[%\r\n]/g, encodeURIComponent);
  const property = (text: string): string => data(asText(text)).replaceAll(/[:,]/g, encodeURIComponent);
  const refusals = unreadable.map(
    ({ file, message }) =>
      `::error file=${property(checkoutPath(file))},title=Could not be read::${data(asText(message))}\n`,
  );
  return findings
    .map((finding) => {
      const { rule, severity, file, line, workload, message, fix } = finding;
      const properties = `file=${property(checkoutPath(file))},line=${line},title=${property(`${rule} (${workload}${reachOf(finding)})`)}`;
      return `::${severity} ${properties}::${data(`${asText(message)}\nFix: ${asText(fix)}`)}\n`;
    })
    .concat(refusals)
    .join('');
}
