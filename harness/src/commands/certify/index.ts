import { hash } from 'node:crypto';
import { join } from 'node:path';
import { answerRules, type ManifestEvidence } from '../../result/certificate/index.ts';
import { resultOf, type Result, type ScenarioResult } from '../../result/result.ts';
import { annotationsOf } from '../../lint/annotations.ts';
import { lint } from '../../lint/index.ts';
import { writeCertificate, type Certificate } from '../../report/certificate.ts';
import { sum } from '../../support/numbers.ts';
import { version } from '../../support/package.ts';
import { save } from '../../support/save.ts';
import { toJson } from '../../support/text.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import type { ClusterPool } from '../../run/cluster-pool.ts';
import type { PreparedScenario } from '../../run/prepare.ts';
import { prepareAll, runPrepared, type Run, type RunOptions } from '../../run/suite.ts';
import { controls, isCovered, rateFactor, trialsOf } from './plan.ts';

export type Certification = Run & { result: Result & { certificate: Certificate } };

/** The release gate. `extras` run as they are, and add their evidence. */
export async function certify(
  preparedScenarios: PreparedScenario[],
  extras: PreparedScenario[],
  clusters: ClusterPool,
  options: RunOptions,
): Promise<Certification> {
  const trials = (await prepareAll(preparedScenarios.flatMap(trialsOf), clusters)).map((trial) => ({
    ...trial,
    mostRate: trial.mostRate * rateFactor,
  }));
  const tested = [...trials, ...preparedScenarios.filter(({ scenario }) => !isCovered(scenario)), ...extras];
  const proofs = await prepareAll(controls(preparedScenarios[0]!.scenario), clusters);
  // Two runs at once on one live workload would disturb each other.
  const jobs = preparedScenarios.some(({ scenario }) => scenario.target.live) ? 1 : (options.jobs ?? 2);
  const run = await runPrepared([...tested, ...proofs.map((proof) => ({ ...proof, notes: [] }))], clusters, {
    ...options,
    jobs,
  });

  const results = run.result.scenarios.slice(0, tested.length);
  const [refusal, kill] = run.result.scenarios.slice(tested.length) as [ScenarioResult, ScenarioResult];
  const seen = {
    saw502: (refusal.requests.byStatus[502] ?? 0) > 0,
    sawSigkill: kill.pods.some(({ killed }) => killed),
  };
  const rules = answerRules(
    results.map((result, index) => ({ result, timeline: run.timelines[index]! })),
    manifestEvidence(preparedScenarios),
  );
  const ran = resultOf(results).verdict;
  const failed = ran === 'fail' || rules.some(({ status }) => status === 'failed');
  const details = particulars(preparedScenarios, trials, results, run.timelines.slice(0, tested.length));
  const isShown = seen.saw502 && seen.sawSigkill && details.covered.drain === 'proven';
  const verdict = failed ? 'fail' : isShown ? ran : 'inconclusive';
  const certificate = {
    verdict,
    ...details,
    controls: seen,
    rules,
  } as const;
  const result = { ...run.result, verdict, certificate } as const;
  await writeCertificate(run.folder, certificate);
  await save('--out', join(run.folder, 'result.json'), toJson(result));
  return { ...run, result };
}

function manifestEvidence(preparedScenarios: PreparedScenario[]): ManifestEvidence {
  const evidence: ManifestEvidence = { findings: new Map(), waivers: new Map() };
  for (const { written, target, lagMs } of preparedScenarios) {
    const { findings, waived } = lint(written, lagMs);
    for (const { rule, workload, file, line, message } of [...findings, ...waived]) {
      if (workload === target.workload.object.metadata.name) evidence.findings.set(rule, `${file}:${line}: ${message}`);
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
): Omit<Certificate, 'verdict' | 'controls' | 'rules'> {
  const ofTrials = results.slice(0, trials.length).map(({ coverage }) => coverage);
  const hasLedger = results.some(({ ledger }) => ledger);
  const untested = new Map(ofTrials.flatMap((coverage) => coverage.untested).map((each) => [each.text, each]));
  const pods = results.flatMap((result) => result.pods);
  const durations = pods
    .filter(({ killed }) => !killed)
    .flatMap(({ shutdownSeconds }) => shutdownSeconds ?? [])
    .toSorted((one, other) => one - other);
  const percentile = (share: number): number => durations[Math.ceil(durations.length * share) - 1]!;
  const faults = Map.groupBy(
    timelines.flatMap((timeline) => timeline.all('fault')),
    ({ name }) => name,
  );
  const images = timelines
    .flatMap((timeline) => timeline.all('image'))
    .map(({ name, digest }) => [name + digest, { name, digest }] as const);
  // A chart's objects may name the run's own namespace, which is new each time.
  const objects = preparedScenarios.map(({ written, namespace }) =>
    JSON.stringify(written.map(({ object }) => object)).replaceAll(namespace, ''),
  );
  return {
    workloads: [...new Set(preparedScenarios.map(({ target }) => target.workload.object.metadata.name))],
    issuedAt: new Date().toISOString(),
    manifestsHash: `sha256:${hash('sha256', objects.join())}`,
    images: [...new Map(images).values()],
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
      drain: ofTrials.every(({ drain }) => drain === 'proven') ? 'proven' : 'untested',
      untested: [...untested.values()].filter(({ id }) => !(hasLedger && id === 'work')),
    },
    shutdownSeconds:
      durations.length > 0
        ? { p50: percentile(0.5), p95: percentile(0.95), p99: percentile(0.99), max: percentile(1) }
        : null,
  };
}
