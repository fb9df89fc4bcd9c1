import { hash } from 'node:crypto';
import { findingsOfAll } from '../../diagnosis/index.ts';
import { answerRules, type ManifestEvidence } from '../../result/certificate/index.ts';
import { rulingOn } from '../../result/certificate/ruling.ts';
import { resultOfFindings } from '../../result/judge.ts';
import { resultOf, type Result, type ScenarioResult } from '../../result/result.ts';
import { annotationsOf } from '../../lint/annotations.ts';
import { lint } from '../../lint/index.ts';
import { standard } from '../../policy/standard.ts';
import type { Certificate } from '../../report/certificate.ts';
import { writeCertificate, writeReports } from '../../report/files.ts';
import { percentile, sum } from '../../support/numbers.ts';
import { version } from '../../support/package.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { ClusterPool } from '../../run/cluster-pool.ts';
import type { PreparedScenario } from '../../run/prepared.ts';
import { prepareAll, recordPrepared, type Run, type RunOptions } from '../../run/suite.ts';
import { controls, imageRelease, isCovered, onRelease, trialsOf } from './plan.ts';

export type Certification = Run & { result: Result & { certificate: Certificate } };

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
  const jobs = preparedScenarios.some(({ scenario }) => scenario.target.live) ? 1 : (options.jobs ?? 3);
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
    manifestEvidence(preparedScenarios),
  );
  const details = particulars(preparedScenarios, trials, results, timelines);
  const { verdict, reasons } = rulingOn({ results, rules, controls: seen, drain: details.covered.drain });
  const certificate = { verdict, reasons, ...details, controls: seen, rules };
  const result = { ...resultOf(scenarios), verdict, certificate } as const;
  await writeCertificate(run.folder, certificate);
  const link = { ...certificate, href: 'certificate.html' };
  return { ...run, result, unwritten: await writeReports(run.folder, result, findings, { certificate: link }) };
}

function manifestEvidence(preparedScenarios: PreparedScenario[]): ManifestEvidence {
  const evidence: ManifestEvidence = { findings: new Map(), waivers: new Map() };
  for (const { written, target, lagMs, scenario } of preparedScenarios.flatMap((each) =>
    each.workloads.map((workload) => ({ ...workload, written: each.written })),
  )) {
    // A certificate answers to the standard itself, so of a project's policy it takes only the waivers.
    const { findings, waived } = lint(written, lagMs, { ...standard, waivers: scenario.policy.waivers });
    for (const { rule, workload, file, line, message } of [...findings, ...waived]) {
      if (workload === target.workload.object.metadata.name) evidence.findings.set(rule, `${file}:${line}: ${message}`);
    }
    for (const { rule, workload, reason } of waived) {
      if (workload === target.workload.object.metadata.name) evidence.waivers.set(rule, reason);
    }
    for (const { name, value } of annotationsOf(target.workload)) {
      if (name.startsWith('waive-') && value.trim()) evidence.waivers.set(name.slice('waive-'.length), value);
    }
  }
  return evidence;
}

function particulars(
  preparedScenarios: PreparedScenario[],
  trials: PreparedScenario[],
  results: ScenarioResult[],
  timelines: Timeline[],
): Omit<Certificate, 'verdict' | 'reasons' | 'controls' | 'rules'> {
  const ofTrials = results
    .filter(({ name }) => trials.some(({ workloads }) => workloads.some((each) => each.name === name)))
    .map(({ coverage }) => coverage);
  const hasLedger = results.some(({ ledger }) => ledger);
  const untested = new Map(ofTrials.flatMap((coverage) => coverage.untested).map((each) => [each.text, each]));
  const pods = results.flatMap((result) => result.pods).filter(({ version }) => version !== 'old');
  const durations = pods.filter(({ killed }) => !killed).flatMap(({ shutdownSeconds }) => shutdownSeconds ?? []);
  const secondsAt = (share: number): number =>
    percentile(
      durations.map((seconds) => [seconds, 1]),
      share,
    ) ?? 0;
  const faults = Map.groupBy(
    timelines.flatMap((timeline) => timeline.all('fault').filter(({ elsewhere }) => !elsewhere)),
    ({ name }) => name,
  );
  const imagesOf = (isOld: boolean): Certificate['images'] => {
    const ran = timelines
      .flatMap((timeline) => timeline.all('image'))
      .filter(({ version }) => (version === 'old') === isOld);
    return [...new Map(ran.map(({ name, digest }) => [name + digest, { name, digest }])).values()];
  };
  const from = preparedScenarios.map((each) => each.release?.from ?? imageRelease(each)?.from).find(Boolean);
  // A chart's objects may name the run's own namespace, which is new each time.
  const objects = preparedScenarios.map(({ written, namespace }) =>
    JSON.stringify(written.map(({ object }) => object)).replaceAll(namespace, ''),
  );
  return {
    workloads: [
      ...new Set(
        preparedScenarios
          .flatMap(({ workloads }) => workloads)
          .map(({ target }) => target.workload.object.metadata.name),
      ),
    ],
    issuedAt: new Date().toISOString(),
    manifestsHash: `sha256:${hash('sha256', objects.join())}`,
    images: imagesOf(false),
    rolledFrom: from === undefined ? null : { name: from, images: imagesOf(true) },
    versions: {
      no502: version,
      node: process.versions.node,
      kubernetes: [...new Set(timelines.flatMap((timeline) => timeline.last('cluster')?.version ?? []))],
    },
    settings: {
      lagSeconds: results[0]!.coverage.lagSeconds,
      rate: results[0]!.coverage.rate,
      repeat: trials[0]!.scenario.repeat,
    },
    covered: {
      requests: sum(results.map(({ requests }) => requests.sent)),
      failed: sum(results.map(({ requests }) => requests.failed)),
      shutdowns: pods.length,
      inFlight: sum(pods.map(({ inFlight }) => inFlight ?? 0)),
      longestGapMs: Math.max(...results.map(({ coverage }) => coverage.longestGapMs)),
      faults: Object.fromEntries(faults.entries().map(([name, { length }]) => [name, length])),
      drain:
        ofTrials.some(({ traffic }) => traffic) &&
        ofTrials.every(({ drain, traffic }) => drain === 'proven' || !traffic)
          ? 'proven'
          : 'untested',
      untested: [...untested.values()].filter(({ id }) => !(hasLedger && id === 'work')),
    },
    shutdownSeconds:
      durations.length > 0
        ? { p50: secondsAt(0.5), p95: secondsAt(0.95), p99: secondsAt(0.99), max: secondsAt(1) }
        : null,
  };
}
