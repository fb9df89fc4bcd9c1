import { annotationsOf } from '../../lint/annotations.ts';
import { isAbout, lint, type Finding } from '../../lint/index.ts';
import { standard } from '../../policy/standard.ts';
import type { ManifestEvidence } from '../../result/certificate/index.ts';
import type { PreparedScenario } from '../../run/prepared.ts';

/** What the manifests of the workload `name` say against the standard, and which of its rules are waived for it. */
export function manifestEvidence(preparedScenarios: PreparedScenario[], name: string): ManifestEvidence {
  const evidence: ManifestEvidence = { findings: new Map(), waivers: new Map() };
  for (const { written, workloads } of preparedScenarios) {
    for (const { shortName, target, lagMs, scenario } of workloads) {
      if (shortName !== name) continue;
      const isOwn = (finding: Finding): boolean => isAbout(target.workload, finding);
      // A certificate answers to the standard itself, so of a project's policy it takes only the waivers.
      const { findings, waived } = lint(written, lagMs, { ...standard, waivers: scenario.policy.waivers });
      for (const { rule, file, line, message } of [...findings, ...waived].filter(isOwn))
        evidence.findings.set(rule, `${file}:${line}: ${message}`);
      for (const { rule, reason } of waived.filter(isOwn)) evidence.waivers.set(rule, reason);
      for (const { name: key, value } of annotationsOf(target.workload))
        if (key.startsWith('waive-') && value.trim()) evidence.waivers.set(key.slice('waive-'.length), value);
    }
  }
  return evidence;
}
