import type { Change } from '../manifests/edit/change.ts';
import type { Manifest, Workload } from '../manifests/types.ts';
import { rules } from './rules.ts';
import { subjectsOf } from './subjects.ts';
import { listed, workloadsIn } from './templates.ts';
import { scopes, type LintResult, type Rule, type Subject, type Violation } from './types.ts';
import { waiverOf } from './waivers.ts';

export { rules } from './rules.ts';
export type { Finding, LintResult, Rule, Severity } from './types.ts';

/** Checks each workload against each rule, in the order of the manifests and then of the rules. */
export function lint(manifests: Manifest[], lagMs?: number): LintResult {
  const { workloads, skipped } = workloadsIn(manifests);
  const result: LintResult = { findings: [], waived: [], checked: workloads.map(listed), skipped };
  for (const subject of subjectsOf(workloads, manifests, lagMs)) {
    const workload = subject.manifest.object.metadata.name;
    const errors = new Map<string, Violation[]>();
    for (const rule of rules) {
      const violations = violationsOf(rule, subject);
      const worst = violations.find(isError) ?? violations[0];
      const isSame = ({ file, line }: Violation): boolean => file === worst?.file && line === worst.line;
      if (!worst || errors.get(rule.partOf ?? '')?.some(isSame)) continue;
      const { severity = rule.severity, file, line, message, fix } = worst;
      const finding = { rule: rule.id, severity, file, line, workload, message, fix };
      const reason = waiverOf(subject, rule);
      if (reason) result.waived.push({ ...finding, reason });
      else result.findings.push(finding);
      if (!reason) errors.set(rule.id, violations.filter(isError));
    }
  }
  return result;
}

/** What would mend the errors of one workload, each with the rule that asks for it. */
export function mendErrors(
  workload: Workload,
  manifests: Manifest[],
  lagMs: number,
): { rule: string; change: Change }[] {
  const subjects = subjectsOf(workloadsIn(manifests).workloads, manifests, lagMs);
  const subject = subjects.find(({ manifest }) => manifest.object === workload)!;
  return rules
    .filter((rule) => rule.severity === 'error' && !waiverOf(subject, rule))
    .flatMap((rule) =>
      violationsOf(rule, subject)
        .filter(isError)
        .flatMap(({ changes = [] }) => changes.map((change) => ({ rule: rule.id, change }))),
    );
}

const isError = ({ severity }: Violation): boolean => severity === undefined;

const violationsOf = (rule: Rule, subject: Subject): Violation[] =>
  scopes.indexOf(rule.scope) <= scopes.indexOf(subject.scope) ? [...rule.check(subject)] : [];
