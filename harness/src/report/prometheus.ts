import type { PodResult, Result, ScenarioResult } from '../result/result.ts';
import { distinctlyNamed } from './overview.ts';

type Point = [value: number | undefined, labels?: Record<string, string>];
type Gauge = [name: string, help: string, pointsOf: (scenario: ScenarioResult) => Point[]];

/** A StatefulSet reuses names, so `shutdown` numbers the pods to keep their series apart. */
const eachPod =
  (valueOf: (pod: PodResult) => number | null) =>
  ({ pods }: ScenarioResult): Point[] =>
    pods.map((pod, index) => [
      valueOf(pod) ?? undefined,
      { pod: pod.name, shutdown: String(index + 1), fault: pod.stoppedBy, source: pod.source },
    ]);

const gauges: Gauge[] = [
  [
    'verdict',
    '1 for the verdict of the scenario, and 0 for the others.',
    (scenario) =>
      ['pass', 'fail', 'inconclusive'].map((verdict) => [Number(verdict === scenario.verdict), { verdict }]),
  ],
  ['run_duration_seconds', 'The length of the run.', ({ seconds }) => [[seconds.total]]],
  ['faults_duration_seconds', 'From the first fault until all had settled.', ({ seconds }) => [[seconds.faults]]],
  ['requests_sent', 'Requests that were sent.', ({ requests }) => [[requests.sent]]],
  ['requests_failed', 'Failed requests that count against the workload.', ({ requests }) => [[requests.failed]]],
  ['pods_killed', 'Pods that ended with SIGKILL.', ({ pods }) => [[pods.filter(({ killed }) => killed).length]]],
  [
    'drain_proven',
    '1 if each shutdown met work in flight and finished it.',
    ({ coverage }) => [[Number(coverage.drain === 'proven')]],
  ],
  [
    'survivable_lag_seconds',
    'The longest routing lag that the pods would have survived.',
    ({ coverage }) => [[coverage.survivableLagSeconds]],
  ],
  ['pod_shutdown_seconds', 'How long the pod took to shut down.', eachPod((pod) => pod.shutdownSeconds)],
  ['pod_headroom_seconds', 'What the pod left of its grace period.', eachPod((pod) => pod.headroomSeconds)],
];

const quoted = (value: string): string => `"${value.replaceAll(/[\\"]/g, '\\$&').replaceAll('\n', '\\n')}"`;

/** metrics.prom, in Prometheus's text format. */
export function toPrometheus({ scenarios }: Result): string {
  const named = distinctlyNamed(scenarios);
  const lines = gauges.flatMap(([name, help, pointsOf]) => [
    `# HELP no502_${name} ${help}`,
    `# TYPE no502_${name} gauge`,
    ...named.flatMap(([label, scenario]) =>
      pointsOf(scenario).flatMap(([value, labels]) => {
        const pairs = Object.entries({ scenario: label, ...labels }).map(([key, text]) => `${key}=${quoted(text)}`);
        return value === undefined ? [] : `no502_${name}{${pairs.join(',')}} ${value}`;
      }),
    ),
  ]);
  return `${lines.join('\n')}\n`;
}
