import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { rules, type Finding, type LintResult } from '../lint/index.ts';
import { version } from '../support/package.ts';
import { checkoutPath } from './github.ts';

/** The findings as a SARIF 2.1.0 log. A waived one is there too, as suppressed. */
export function toSarif({ findings, waived }: LintResult): object {
  const driver = {
    name: 'no502',
    version,
    rules: rules.map(({ id, severity, reason }) => ({
      id,
      shortDescription: { text: reason },
      fullDescription: { text: reason },
      help: { text: `${reason} To waive this rule, annotate the workload with no502.dev/waive-${id} and a reason.` },
      defaultConfiguration: { level: severity },
    })),
  };
  const results = [
    ...findings.map(toResult),
    ...waived.map((finding) => ({
      ...toResult(finding),
      // For viewers that ignore suppressions.
      level: 'note',
      suppressions: [{ kind: 'inSource', justification: finding.reason }],
    })),
  ];
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, results }],
  };
}

function toResult({ rule, severity, file, line, workload, message, fix }: Finding): object {
  return {
    ruleId: rule,
    ruleIndex: rules.findIndex(({ id }) => id === rule),
    level: severity,
    // In a SARIF message, square brackets make a link, and braces a placeholder.
    message: { text: `${workload}: ${message} Fix: ${fix}`.replaceAll(/[[\]]/g, '\\$&').replaceAll(/[{}]/g, '$&$&') },
    locations: [
      {
        physicalLocation: { artifactLocation: { uri: uriOf(checkoutPath(file)) }, region: { startLine: line } },
        logicalLocations: [{ name: workload }],
      },
    ],
  };
}

const uriOf = (path: string): string =>
  isAbsolute(path) ? pathToFileURL(path).href : path.split('/').map(encodeURIComponent).join('/');
