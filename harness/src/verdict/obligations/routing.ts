import { sliceMs } from '../../../wire/outcomes.ts';
import { isViaGateway } from '../../../wire/routes.ts';
import type { Analysis } from '../../analysis/index.ts';
import { deletedBy } from '../../analysis/lag.ts';
import { closingOf } from '../../analysis/observations.ts';
import { latencyPercentile } from '../../analysis/requests.ts';
import { isGraceful, type Shutdown } from '../../analysis/shutdowns.ts';
import { tolerances } from '../../analysis/tolerances.ts';
import { formatSeconds } from '../../support/duration.ts';
import { smallest } from '../../support/numbers.ts';
import { namesOf, type Obligation, type Shortfall } from './obligation.ts';

/** Each stopped pod was probed to the end of the lag, and was still accepting some way past it. */
export const routing: Obligation = (analysis) => {
  const { timeline, settings, isAimed } = analysis;
  const probedAt = new Map<string | undefined, number>();
  for (const entries of [timeline.all('served'), timeline.all('failed')]) {
    for (const { route, pod, at } of entries)
      if (isViaGateway({ route })) probedAt.set(pod, Math.max(probedAt.get(pod) ?? 0, at + sliceMs));
  }
  const routed = routedShutdowns(analysis);
  const unprobed = routed.filter(
    (each) =>
      (probedAt.get(each.pod.id) ?? 0) < lagFrom(each, deletedBy(each)) + settings.lagMs - tolerances.probedWithinMs,
  );
  const narrow = routed.filter(
    (each) => firstClosedAt(each, analysis) < lagFrom(each, deletedBy(each)) + settings.lagMs + tolerances.delistingMs,
  );
  return [
    isAimed &&
      hasGateway(analysis) &&
      settings.lagMs > 0 &&
      unprobed.length > 0 &&
      `${namesOf(unprobed)} got no probe at the end of the lag.`,
    narrow.length > 0 && {
      reason: `${namesOf(narrow)} stopped accepting just as the lag of ${formatSeconds(settings.lagMs)} ended, so only luck kept requests from failing.`,
      advice: 'Make the preStop sleep at least a second longer than the lag.',
    },
    outlastedByQueue(routed, analysis),
  ];
};

/** Format 1 did not record its routes, and always had the gateway. */
export const hasGateway = ({ load, isAimed }: Analysis): boolean =>
  !isAimed || (load?.ports.every(({ routes }) => routes.some((route) => isViaGateway({ route }))) ?? true);

/** A server with no free worker resets its queue when it exits, so the last request of the lag must be through by the signal. */
function outlastedByQueue(routed: Shutdown[], { timeline, settings }: Analysis): Shortfall | false {
  const resets = timeline.all('held').filter(({ outcome, ms }) => outcome === 'reset' && ms >= tolerances.backlogMs);
  const resetting = new Set(resets.map(({ pod }) => pod));
  const [quickMs = 0, slowMs = 0] = [0.05, 0.9].map((share) => latencyPercentile(timeline, share, isViaGateway));
  const exposed = routed.filter(
    ({ pod, main }) => resetting.has(pod.id) && main.sleptMs > 0 && main.sleptMs < settings.lagMs + slowMs - quickMs,
  );
  return (
    exposed.length > 0 && {
      reason: `Requests queued for up to ${formatSeconds(slowMs - quickMs)}, and ${namesOf(exposed)} reset its queue sooner than that after the lag, so only luck kept them from failing.`,
      advice: 'Make the preStop sleep longer than the lag and the queue together.',
    }
  );
}

/** Those that closed a port within the lag, however early they were deleted. They fail whether or not a probe met the gap. */
export function closedWithinLag(analysis: Analysis): Shutdown[] {
  return routedShutdowns(analysis).filter(
    (each) => firstClosedAt(each, analysis) < lagFrom(each, each.pod.deletion.earliest) + analysis.settings.lagMs,
  );
}

const routedShutdowns = ({ shutdowns, workload }: Analysis): Shutdown[] =>
  shutdowns.filter((each) => workload?.hasService && isGraceful(each) && each.pod.listedAt !== undefined);

/** A pod that had left the endpoints before its deletion has that much of the lag behind it. */
const lagFrom = ({ pod }: Shutdown, deletedAt: number): number => Math.min(pod.delistedAt ?? Infinity, deletedAt);

/** Only a refusal is sure: a port that leaves a connection unanswered may merely have a full queue. */
function firstClosedAt({ pod }: Shutdown, { load }: Analysis): number {
  const closings = (load?.ports ?? []).map(({ port }) => closingOf(pod, port));
  return smallest(closings.map((closing) => (closing?.value === 'refused' ? closing.at : Infinity)));
}
