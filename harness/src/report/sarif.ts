import { isAbsolute } from 'node:path';
import { pathToFileURL } from 'node:url';
import { rules, type Finding } from '../lint/index.ts';
import type { RepositoryResult } from '../lint/repository.ts';
import { version } from '../support/package.ts';
import { reachOf } from './findings.ts';
import { checkoutPath } from './github.ts';

/** The findings as a SARIF 2.1.0 log. A waived one is there too, as suppressed. */
export function toSarif({ findings, waived, unreadable }: RepositoryResult): object {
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
  const invocation = {
    executionSuccessful: unreadable.length === 0,
    toolExecutionNotifications: unreadable.map(({ message }) => ({ level: 'error', message: plainMessage(message) })),
  };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, invocations: [invocation], results }],
  };
}

/** In a SARIF message, square brackets make a link, and braces a placeholder. */
const plainMessage = (text: string): object => ({
  text: text.replaceAll(/[[\]]/g, '\\$&').replaceAll(/[{}]/g, '$&$&'),
});

function toResult(finding: Finding): object {
  const { rule, severity, file, line, workload, message, fix, losesRequests, kind, namespace, overlays } = finding;
  return {
    ruleId: rule,
    ruleIndex: rules.findIndex(({ id }) => id === rule),
    level: severity,
    message: plainMessage(`${workload}${reachOf(finding)}: ${message} Fix: ${fix}`),
    locations: [
      {
        physicalLocation: { artifactLocation: { uri: uriOf(checkoutPath(file)) }, region: { startLine: line } },
        logicalLocations: [
          { name: workload, fullyQualifiedName: [namespace, kind, workload].filter(Boolean).join('/') },
        ],
      },
    ],
    properties: { losesRequests, overlays },
  };
}

const uriOf = (path: string): string =>
  isAbsolute(path) ? pathToFileURL(path).href : path.split('/').map(encodeURIComponent).join('/');
