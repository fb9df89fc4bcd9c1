import type { PodResult, ScenarioResult } from '../result/result.ts';
import { formatSeconds } from '../support/duration.ts';
import { formatCount, plural } from '../support/text.ts';

export const marks = { pass: '✓', fail: '✗', inconclusive: '?' };

const verbs = { pass: 'passed', fail: 'failed', inconclusive: 'is inconclusive' };

const unknown = '–';

const seconds = (value: number | null): string => (value === null ? unknown : formatSeconds(value * 1000));

/** `web failed: 214 of 7,260 requests failed, 0 SIGKILLs` */
export function headline({ name, verdict, causes, requests, pods, coverage }: ScenarioResult): string {
  const kills = plural(pods.filter(({ killed }) => killed).length, 'SIGKILL');
  const traffic = coverage.traffic
    ? `${formatCount(requests.failed)} of ${plural(requests.sent, 'request')} failed, `
    : '';
  const untested =
    verdict === 'pass' && causes.length === 0 && coverage.drain === 'untested' ? ', drain not tested' : '';
  return `${name} ${verbs[verdict]}: ${traffic}${kills}${untested}`;
}

/** What the run covered, in a sentence or two. */
export function coverageText({ coverage, requests, pods, ledger }: ScenarioResult): string {
  const { request, rate, longestGapMs, lagSeconds, survivableLagSeconds } = coverage;
  const ended = plural(pods.length, 'shutdown');
  if (!request) return `${ended}, with no traffic.`;
  const ports = coverage.ports.length > 1 ? ` on the ports ${coverage.ports.join(', ')}` : '';
  return [
    `${request}${ports} at ${formatCount(Math.round(rate))} a second, at most ${Math.ceil(longestGapMs)} ms apart, through ${ended}.`,
    coverage.drain === 'proven' && 'Each met work in flight, and finished it.',
    survivableLagSeconds !== undefined &&
      `A routing lag of ${seconds(lagSeconds)} was assumed, and the pods would survive ${seconds(survivableLagSeconds)}.`,
    requests.raced > 0 &&
      `${plural(requests.raced, 'request')} met the closing of an idle connection and succeeded on a new one.`,
    ledger &&
      `Of ${plural(ledger.acknowledged, 'acknowledged write')}, ${formatCount(ledger.lost)} were lost and ${formatCount(ledger.repeated)} repeated.`,
  ]
    .filter(Boolean)
    .join(' ');
}

export const podColumns = ['Pod', 'Stopped by', 'Shutdown', 'Headroom', 'In flight', 'Exit'];

export const podCells = (pod: PodResult): string[] => [
  pod.name,
  pod.stoppedBy,
  pod.shutdownSeconds === null ? unknown : `${seconds(pod.shutdownSeconds)} (${pod.source})`,
  seconds(pod.headroomSeconds),
  String(pod.inFlight ?? unknown),
  `${pod.exitCode ?? unknown}${pod.killed ? ' killed' : ''}`,
];

/** The pods in their order, or if there are too many, those that were killed or have the least headroom. */
export const tightest = (pods: PodResult[], most: number): PodResult[] =>
  pods.length <= most
    ? pods
    : pods
        .toSorted(
          (one, other) => +other.killed - +one.killed || (one.headroomSeconds ?? 0) - (other.headroomSeconds ?? 0),
        )
        .slice(0, most);
