import type { Manifest } from '../manifests/types.ts';
import { rules } from './rules.ts';
import { subjectsOf } from './subjects.ts';
import type { Finding, LintResult, Rule, Subject } from './types.ts';
import { waiverOf } from './waivers.ts';

export { rules } from './rules.ts';
export type { Finding, LintResult, Rule, Severity } from './types.ts';

/** Checks each workload against each rule, in the order of the manifests and then of the rules. */
export function lint(manifests: Manifest[]): LintResult {
  const result: LintResult = { findings: [], waived: [] };
  for (const subject of subjectsOf(manifests)) {
    for (const rule of rules) {
      const finding = findingOf(rule, subject);
      if (!finding) continue;
      const reason = waiverOf(subject, rule);
      if (reason) result.waived.push({ ...finding, reason });
      else result.findings.push(finding);
    }
  }
  return result;
}

function findingOf(rule: Rule, subject: Subject): Finding | undefined {
  if (rule.traffic && subject.serving.length === 0) return undefined;
  const violations = [...rule.check(subject)];
  const worst = violations.find((violation) => !violation.severity) ?? violations[0];
  if (!worst) return undefined;
  const { severity = rule.severity, file, line, message, fix } = worst;
  return { rule: rule.id, severity, file, line, workload: subject.manifest.object.metadata.name, message, fix };
}
