import { hash } from 'node:crypto';
import type { Certificate } from '../../report/certificate.ts';
import type { ScenarioResult } from '../../result/result.ts';
import type { PreparedScenario } from '../../run/prepared.ts';
import { percentile, sum } from '../../support/numbers.ts';
import { version } from '../../support/package.ts';
import type { Timeline } from '../../timeline/timeline.ts';
import { imageRelease } from './plan.ts';

/** What was certified, under which settings, and how much of it the runs covered. */
export function particulars(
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
    workloads: [...new Set(preparedScenarios.flatMap(({ workloads }) => workloads).map(({ shortName }) => shortName))],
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
