import type { PodResult, ScenarioResult } from '../result/result.ts';
import { formatSeconds } from '../support/duration.ts';
import { formatCount, plural } from '../support/text.ts';

export const marks = { pass: '✓', fail: '✗', inconclusive: '?' };

const verbs = { pass: 'passed', fail: 'failed', inconclusive: 'is inconclusive' };

const unknown = '–';

const seconds = (value: number | null): string => (value === null ? unknown : formatSeconds(value * 1000));

/** `web failed: 214 of 7,260 requests failed, 0 SIGKILLs` */
export function headline({ name, verdict, causes: [cause], requests, pods, coverage }: ScenarioResult): string {
  const kills = pods.filter(({ killed }) => killed).length;
  const [sent, others] = [plural(requests.sent, 'request'), requests.expected + requests.doubtful];
  const passedOn = requests.excused['passed-on'] ?? 0;
  const besides = [
    requests.expected > passedOn && `${formatCount(requests.expected - passedOn)} failed on purpose`,
    passedOn > 0 && `${formatCount(passedOn)} failed by another workload's fault`,
    // Beside requests that surely failed, these change nothing.
    requests.doubtful > 0 &&
      requests.failed === 0 &&
      `${formatCount(requests.doubtful)} failed in a way that proves nothing`,
  ];
  const counted = requests.failed > 0 || (verdict === 'pass' && others === 0);
  const traffic = counted
    ? `${formatCount(requests.failed)} of ${sent} failed`
    : others > 0
      ? `of ${sent}`
      : `all ${sent} succeeded`;
  const parts = [
    coverage.traffic && requests.sent > 0 && traffic,
    ...besides,
    (kills > 0 || counted || !cause) && plural(kills, 'SIGKILL'),
    verdict === 'pass' && !cause && coverage.drain === 'untested' && 'drain not tested',
  ].filter(Boolean);
  // With no failed request to lead, the cause says what happened.
  const lead =
    verdict === 'pass'
      ? cause
        ? `failed with ${cause.id}, as it must`
        : 'passed'
      : `${verbs[verdict]}${requests.failed === 0 && cause ? ` (${cause.id})` : ''}`;
  return `${name} ${lead}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}`;
}

/** The notes, with those of `lint` as one count, so that they do not bury the fix. */
export function briefNotes({ notes }: ScenarioResult): string[] {
  const { lint = [], other = [] } = Object.groupBy(notes, (note) => (note.startsWith('lint ') ? 'lint' : 'other'));
  return lint.length > 0 ? [...other, `\`no502 lint\` has ${plural(lint.length, 'finding')} on this workload.`] : other;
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
  pod.version ? `${pod.name} (${pod.version})` : pod.name,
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

/** Said of a scenario that expects a failure, and got it. */
export const controlText =
  'This scenario is meant to fail, to show that no502 sees such a failure here. There is nothing to fix.';
