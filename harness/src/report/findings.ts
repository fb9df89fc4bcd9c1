import { failsGate, type Finding } from '../lint/index.ts';
import type { RepositoryResult } from '../lint/repository.ts';
import type { Gate } from '../policy/standard.ts';
import { asText, formatCount, plural } from '../support/text.ts';
import { painter } from './layout.ts';

type Shown = Finding & { reason?: string };

/** Which overlays a finding reaches, as the end of a sentence; empty when no overlay built its workload. */
export const reachOf = ({ overlays }: Finding): string =>
  overlays.length > 0 ? `, as built by ${overlays.join(', ')}` : '';

function workloadOf({ kind, workload, namespace, definedAt }: Finding): string {
  return `${kind} ${workload}${namespace ? ` in namespace ${namespace}` : ''} (${definedAt.file}:${definedAt.line})`;
}

/** All that `lint` found, for people, the gravest first. Coloured if `stream` takes colour, and empty when there is nothing. */
export function formatFindings(
  { findings, waived, skipped, unreadable }: RepositoryResult,
  stream: NodeJS.WritableStream = process.stdout,
): string {
  const paint = painter(stream);
  const labels = {
    error: paint('red', 'error  '),
    warning: paint('yellow', 'warning'),
    waived: paint('dim', 'waived '),
    fix: paint('green', 'Fix'),
    reason: paint('dim', 'Reason'),
  };
  function entry(finding: Shown): string {
    const { rule, severity, file, line, message, fix, reason } = finding;
    return [
      `    ${labels[reason ? 'waived' : severity]}  ${asText(message)} [${rule}]`,
      asText(`${file}:${line}${reachOf(finding)}`),
      reason ? `${labels.reason}  ${asText(reason)}` : `${labels.fix}  ${asText(fix)}`,
    ].join(`\n${' '.repeat(13)}`);
  }
  const byWorkload = (some: Shown[]): string[] =>
    [...Map.groupBy(some, workloadOf)].map(([title, own]) => [`  ${asText(title)}`, ...own.map(entry)].join('\n'));
  const section = (title: string, blocks: string[]): string =>
    blocks.length > 0 ? `${[paint('bold', title), ...blocks].join('\n\n')}\n\n` : '';

  const { losing = [], others = [] } = Object.groupBy(findings, (each) => (each.losesRequests ? 'losing' : 'others'));
  return [
    section('Will lose requests', byWorkload(losing)),
    section('Departs from the standard', byWorkload(others)),
    section('Waived', byWorkload(waived)),
    section(
      'Skipped',
      skipped.map(({ file, line, kind, name, reason }) => `  ${asText(`${file}:${line}: ${kind} ${name}`)} ${reason}.`),
    ),
    section(
      'Could not be read',
      unreadable.map(({ message }) => `  ${asText(message)}`),
    ),
  ].join('');
}

export function formatLintSummary(
  { findings, waived, checked, unreadable }: RepositoryResult,
  gate: Gate,
  stream: NodeJS.WritableStream = process.stdout,
): string {
  const paint = painter(stream);
  const errors = findings.filter(({ severity }) => severity === 'error');
  const losing = errors.filter(({ losesRequests }) => losesRequests).length;
  const counts = [
    plural(errors.length, 'error') + (errors.length > 0 ? ` (${formatCount(losing)} will lose requests)` : ''),
    plural(findings.length - errors.length, 'warning'),
    ...(waived.length > 0 ? [`${formatCount(waived.length)} waived`] : []),
  ];
  const fails = unreadable.length > 0 || errors.some((error) => failsGate(error, gate));
  return [
    `${fails ? paint('red', '✗') : paint('green', '✓')} ${plural(checked.length, 'workload')} checked: ${counts.join(', ')}`,
    ...(gate === 'lost-requests' && errors.length > losing
      ? ['Only errors that will lose requests fail the gate.']
      : []),
    ...(unreadable.length > 0
      ? [`${plural(unreadable.length, 'input')} could not be read. Mend each, or leave it out with --exclude.`]
      : []),
  ]
    .join('\n  ')
    .concat('\n');
}
