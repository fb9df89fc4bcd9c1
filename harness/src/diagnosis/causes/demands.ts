import { formatSeconds } from '../../support/duration.ts';
import { largest, smallest } from '../../support/numbers.ts';
import { formatCount, plural } from '../../support/text.ts';
import type { Write } from '../../timeline/entries.ts';
import type { Facts } from '../../analysis/facts.ts';
import { latencyPercentile } from '../../analysis/requests.ts';
import type { Cause } from '../../result/result.ts';

/** Where the run broke a limit or a check that its scenario sets. */
export function demandCauses({ timeline, settings, shutdowns }: Facts): Cause[] {
  const { shutdownMs = Infinity, headroomMs = -Infinity, p99Ms = Infinity } = settings.limits;
  const graceful = shutdowns.filter(
    ({ killedOnPurpose, endings }) => !killedOnPurpose && endings.every(({ exit }) => exit),
  );
  const slowest = largest(graceful.map(({ duration }) => duration.ms));
  const tightest = smallest(graceful.map(({ deadline, exitAt }) => deadline - exitAt));
  const p99 = p99Ms < Infinity ? (latencyPercentile(timeline, 0.99) ?? 0) : 0;
  const limit = (broken: boolean, evidence: string, fix: string): Cause[] =>
    broken ? [{ id: 'limit-exceeded', evidence, fix }] : [];
  return [
    ...limit(
      slowest > shutdownMs,
      `The slowest shutdown took ${formatSeconds(slowest)}, and the limit is ${formatSeconds(shutdownMs)}.`,
      'Shorten its longest phase, with smaller batches for one.',
    ),
    ...limit(
      tightest < headroomMs,
      `A pod exited ${formatSeconds(Math.abs(tightest))} ${tightest < 0 ? 'after' : 'before'} its deadline, and the limit asks for ${formatSeconds(headroomMs)}.`,
      'Shorten the hook or the shutdown.',
    ),
    ...limit(
      p99 > p99Ms,
      `The p99 latency was ${p99} ms, and the limit is ${p99Ms} ms.`,
      'Warm new pods before they are ready, or add a replica.',
    ),
    ...timeline
      .all('check')
      .filter(({ problem }) => problem !== undefined)
      .map(({ name, problem }): Cause => ({
        id: 'check-failed',
        evidence: `${name}: ${problem}`,
        fix: `See the check "${name}" in the scenario.`,
      })),
  ];
}

export function ledgerCauses(facts: Facts): Cause[] {
  const { acknowledged = 0, lost = [], repeated = [] } = facts.timeline.last('ledger') ?? {};
  const example = ([{ key, at, pod }]: [Write]): string => {
    const shutdown = facts.shutdownOf(pod);
    const when =
      shutdown &&
      `, sent to ${shutdown.pod.state.name} ${formatSeconds(Math.max(0, shutdown.exitAt - at))} before its exit`;
    return `The first is ${key}${when ?? ''}.`;
  };
  const causes: Cause[] = [];
  if (lost.length > 0) {
    causes.push({
      id: 'work-lost',
      evidence: `${formatCount(lost.length)} of ${plural(acknowledged, 'acknowledged write')} could not be read back. ${example(lost as [Write])}`,
      fix: 'Acknowledge a write only after it is committed, and put its event in the same transaction (an outbox). Recipe: docs/sample.md',
    });
  }
  if (repeated.length > 0) {
    causes.push({
      id: 'work-repeated',
      evidence: `${plural(repeated.length, 'write')} took effect more than once. ${example(repeated as [Write])}`,
      fix: 'Make writes idempotent: a unique Idempotency-Key on requests, and ON CONFLICT DO NOTHING by event_id in consumers. Recipe: docs/sample.md',
    });
  }
  return causes;
}
