import { availableParallelism } from 'node:os';
import { findingsOfAll } from '../../diagnosis/index.ts';
import { answerRules } from '../../result/certificate/index.ts';
import { rulingOn } from '../../result/certificate/ruling.ts';
import { resultOfFindings } from '../../result/judge.ts';
import { resultOf, type Result } from '../../result/result.ts';
import type { Certificate } from '../../report/certificate.ts';
import { writeCertificate, writeReports } from '../../report/files.ts';
import type { ClusterPool } from '../../run/cluster-pool.ts';
import type { PreparedScenario } from '../../run/prepared.ts';
import { prepareAll, recordPrepared, type Run, type RunOptions } from '../../run/suite.ts';
import { manifestEvidence } from './manifest-evidence.ts';
import { particulars } from './particulars.ts';
import { controls, imageRelease, isCovered, onRelease, trialsOf } from './plan.ts';

export type Certification = Run & { result: Result & { certificate: Certificate } };

/** A third run at once starves the pods of a small machine, which makes the certification inconclusive. */
const defaultJobs = availableParallelism() < 4 ? 2 : 3;

/** The release gate. `extras` run as they are, and add their evidence. */
export async function certify(
  preparedScenarios: PreparedScenario[],
  extras: PreparedScenario[],
  clusters: ClusterPool,
  options: RunOptions,
): Promise<Certification> {
  const [trials, others]: [PreparedScenario[], PreparedScenario[]] = [[], []];
  for (const prepared of preparedScenarios) trials.push(...(await trialsOf(prepared, clusters)));
  const image = preparedScenarios.map(imageRelease).find(Boolean);
  for (const prepared of [...preparedScenarios.filter(({ scenario }) => !isCovered(scenario)), ...extras])
    others.push(
      await onRelease(
        prepared,
        prepared.scenario,
        (extras.includes(prepared) ? image : imageRelease(prepared))?.to,
        clusters,
      ),
    );
  const proofs = await prepareAll(
    preparedScenarios.slice(0, 1).flatMap(({ scenario }) => controls(scenario)),
    clusters,
  );
  for (const { workloads } of proofs) workloads[0].notes = [];
  // Two runs at once on one live workload would disturb each other.
  const jobs = preparedScenarios.some(({ scenario }) => scenario.target.live) ? 1 : (options.jobs ?? defaultJobs);
  const run = await recordPrepared([...trials, ...others, ...proofs], clusters, { ...options, jobs });

  const findings = findingsOfAll(run.timelines);
  const scenarios = findings.map(resultOfFindings);
  const [results, ofControls] = [scenarios.slice(0, -proofs.length), scenarios.slice(-proofs.length)];
  const timelines = run.timelines.slice(0, results.length);
  const seen = {
    saw502: ofControls.some(({ requests }) => (requests.byStatus[502] ?? 0) > 0),
    sawSigkill: ofControls.some(({ pods }) => pods.some(({ killed }) => killed)),
    sawCut: ofControls.some(({ causes }) => causes.some(({ id }) => id === 'requests-cut')),
  };
  const rules = answerRules(
    results.map((result, index) => ({ result, timeline: timelines[index]! })),
    (name) => manifestEvidence(preparedScenarios, name),
  );
  const details = particulars(preparedScenarios, trials, results, timelines);
  const { verdict, reasons } = rulingOn({ results, rules, controls: seen, drain: details.covered.drain });
  const certificate = { verdict, reasons, ...details, controls: seen, rules };
  const result = { ...resultOf(scenarios), verdict, certificate } as const;
  await writeCertificate(run.folder, certificate);
  const link = { ...certificate, href: 'certificate.html' };
  return { ...run, result, unwritten: await writeReports(run.folder, result, findings, { certificate: link }) };
}
