import { formatSeconds } from '../support/duration.ts';
import { countOf, largest } from '../support/numbers.ts';
import { formatCount, plural } from '../support/text.ts';
import type { Blames } from '../diagnosis/blame.ts';
import type { Facts } from '../analysis/facts.ts';
import { latencyPercentile, loadSeconds, summarize } from '../analysis/requests.ts';
import type { Cause, Requests } from '../result/result.ts';
import { isGraceful } from '../analysis/shutdowns.ts';

/** Why a run in which nothing failed is still no pass. */
export function missingEvidence(facts: Facts, requests: Requests, { doubtful }: Blames): Cause[] {
  const { timeline, workload, shutdowns, settings } = facts;
  const { shutdownMs, headroomMs, p99Ms } = settings.limits;
  const halt = timeline.all('halt')[0];
  if (halt?.why === 'environment') {
    return [
      {
        id: 'environment',
        evidence: halt.reason,
        fix: 'Mend the environment and run again. `no502 doctor` checks this machine.',
      },
    ];
  }
  const stall = largest([0, ...timeline.all('stall').map(({ ms }) => ms)]);
  const stalled = stall >= 1000 ? ` The agent stalled for ${formatSeconds(stall)}.` : '';
  const unknownExits = shutdowns.filter(isGraceful).filter(({ endings }) => endings.some(({ exit }) => !exit));
  const reasons = halt
    ? [halt.why === 'interrupted' && halt.reason]
    : [
        !timeline.last('end') && 'The timeline stops before the end of the run.',
        timeline.all('fault').length === 0 && 'No fault was applied.',
        ...idleFaults(facts).map((name) => `The fault "${name}" disturbed no pod.`),
        workload?.hasService &&
          (requests.sent === 0
            ? 'No request was sent.'
            : loadEndedEarly(facts) && 'The load ended before the last fault.'),
        (shutdownMs ?? headroomMs) !== undefined &&
          shutdowns.every(({ killedOnPurpose }) => killedOnPurpose) &&
          'No shutdown was seen, so the limit on it was not tried.',
        p99Ms !== undefined &&
          latencyPercentile(timeline, 0.99) === undefined &&
          'No latency was measured, so the limit on it was not tried.',
        unknownExits.length > 0 &&
          `The exit code of ${unknownExits.map(({ pod }) => pod.state.name).join(', ')} was not seen.`,
        bulkShortfall(facts),
        timeline.last('ledger')?.acknowledged === 0 && 'The ledger has no acknowledged write.',
      ];
  const evidence = [
    ...reasons,
    ...new Set(timeline.all('gap').map(({ reason }) => reason)),
    requests.unsent > 0 && `${plural(requests.unsent, 'request')} could not be sent on time.${stalled}`,
    doubtful &&
      `${plural(doubtful.failures.length, 'request')} failed while the harness or the cluster was running late or had no CPU to spare (${summarize(doubtful.failures)}).`,
  ].filter(Boolean);
  if (evidence.length === 0) return [];
  return [
    {
      id: 'missing-evidence',
      evidence: evidence.join(' '),
      fix:
        halt?.why === 'interrupted'
          ? 'Run again, to the end.'
          : 'Run again. If it recurs, give the machine less to do, or lower --rate or --load.',
    },
  ];
}

function loadEndedEarly({ timeline, failures }: Facts): boolean {
  const from = (timeline.last('fault')?.at ?? 0) - 1000;
  return (
    !timeline.all('served').some(({ at, maxMs }) => at + maxMs >= from) &&
    !failures.some(({ at, ms }) => at + ms >= from)
  );
}

/** Bulk load waits for its replies, so nothing else counts what it left out. Failures and easing explain a shortfall. */
function bulkShortfall({ timeline, failures }: Facts): string | false {
  // Its connections start spread over a second.
  const planned = Math.round((timeline.last('load')?.bulkRate ?? 0) * (loadSeconds(timeline) - 1));
  if (planned <= 0 || failures.length > 0 || timeline.last('eased')) return false;
  const sent = countOf(timeline.all('served').filter(({ route }) => route === 'bulk'));
  return sent < planned / 2 && `Only ${formatCount(sent)} of ${plural(planned, 'bulk request')} could be sent.`;
}

function idleFaults({ timeline }: Facts): string[] {
  const faults = timeline.all('fault');
  const changes = timeline.pods
    .all()
    .flatMap((pod) => [pod.createdAt, pod.deletion?.seenAt, ...pod.crashes.map(({ finishedAt }) => finishedAt + 1000)]);
  const disturbances = [...changes, ...timeline.all('endpoints').map(({ at }) => at)].filter((at) => at !== undefined);
  return faults
    .filter(({ at }, index) => !disturbances.some((time) => time >= at && time < (faults[index + 1]?.at ?? Infinity)))
    .map(({ name }) => name);
}
