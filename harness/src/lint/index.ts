import type { Change } from '../manifests/edit/change.ts';
import { placeOf } from '../manifests/fields.ts';
import type { Manifest, Workload } from '../manifests/types.ts';
import { standard, type Gate, type Policy, type Severity } from '../policy/standard.ts';
import { rules } from './rules.ts';
import { subjectsOf } from './subjects.ts';
import { listed, workloadsIn } from './templates.ts';
import { scopes, type Finding, type LintResult, type Rule, type Subject, type Violation } from './types.ts';
import { waiverOf } from './waivers.ts';

export { rules } from './rules.ts';
export type { Finding, LintResult, Rule } from './types.ts';

type Graded = Omit<Violation, 'severity'> & { severity: Severity; losesRequests: boolean };

/** Checks each workload against each rule, in the order of the manifests and then of the rules. */
export function lint(manifests: Manifest[], lagMs?: number, policy = standard): LintResult {
  const { workloads, skipped } = workloadsIn(manifests);
  const ofEach = subjectsOf(workloads, manifests, lagMs, policy).map(lintSubject);
  return {
    findings: ofEach.flatMap(({ findings }) => findings),
    waived: ofEach.flatMap(({ waived }) => waived),
    checked: workloads.map(listed),
    skipped,
  };
}

export function lintSubject(subject: Subject): Pick<LintResult, 'findings' | 'waived'> {
  const result: ReturnType<typeof lintSubject> = { findings: [], waived: [] };
  const { kind, metadata } = subject.manifest.object;
  const errors = new Map<string | undefined, Graded[]>();
  for (const rule of rules) {
    const violations = violationsOf(rule, subject);
    const ownErrors = violations.filter(({ severity }) => severity === 'error');
    const worst = violations.find(({ losesRequests }) => losesRequests) ?? ownErrors[0] ?? violations[0];
    if (!worst) continue;
    const { severity, file, line, message, fix, losesRequests } = worst;
    if (errors.get(rule.partOf)?.some((wider) => wider.file === file && wider.line === line)) continue;
    const finding: Finding = {
      rule: rule.id,
      severity,
      file,
      line,
      workload: metadata.name,
      message,
      fix,
      losesRequests,
      kind,
      namespace: metadata.namespace,
      definedAt: placeOf(subject.manifest),
      overlays: [],
    };
    const reason = waiverOf(subject, rule);
    if (reason) result.waived.push({ ...finding, reason });
    else result.findings.push(finding);
    if (!reason) errors.set(rule.id, ownErrors);
  }
  return result;
}

/** A name alone is not enough: two workloads may share it across kinds or namespaces. */
export const isAbout = ({ object, standsFor }: Manifest<Workload>, { kind, namespace, workload }: Finding): boolean =>
  [object.kind, standsFor].includes(kind) &&
  namespace === object.metadata.namespace &&
  workload === object.metadata.name;

export const failsGate = ({ severity, losesRequests }: Finding | Graded, gate: Gate): boolean =>
  severity === 'error' && (losesRequests || gate === 'errors');

/** What would get one workload through the gate, each change with the rule that asks for it. */
export function mendErrors(
  workload: Workload,
  manifests: Manifest[],
  lagMs: number,
  policy: Policy = standard,
): { rule: string; change: Change }[] {
  return subjectsOf(workloadsIn(manifests).workloads, manifests, lagMs, policy)
    .filter(({ manifest }) => manifest.object === workload)
    .flatMap((subject) =>
      rules
        .filter((rule) => !waiverOf(subject, rule))
        .flatMap((rule) =>
          violationsOf(rule, subject)
            .filter((violation) => failsGate(violation, policy.gate))
            .flatMap(({ changes = [] }) => changes.map((change) => ({ rule: rule.id, change }))),
        ),
    );
}

function violationsOf(rule: Rule, subject: Subject): Graded[] {
  const chosen = subject.policy.rules[rule.id];
  if (chosen === 'off' || scopes.indexOf(rule.scope) > scopes.indexOf(subject.scope)) return [];
  return [...rule.check(subject)].map((violation) => ({
    ...violation,
    severity: chosen ?? violation.severity ?? rule.severity,
    losesRequests: violation.losesRequests ?? false,
  }));
}
