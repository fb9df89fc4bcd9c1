import { overlaps } from '../analysis/passed-on.ts';
import { summarize } from '../analysis/requests.ts';
import type { Findings } from '../diagnosis/cause.ts';
import { failedHook } from '../diagnosis/causes/hook-failed.ts';
import { formatSeconds } from '../support/duration.ts';
import { countOf, largest, smallest } from '../support/numbers.ts';
import { formatCount, plural } from '../support/text.ts';
import type { Entry } from '../timeline/entries.ts';
import type { Cause } from './result.ts';

/** For how long most balancers keep an idle connection to a pod. */
const balancerIdleMs = 60_000;
/** A latency is far above the baseline at this many times it, and this much more. */
const farAbove = { factor: 2, ms: 1000 };

/** What a reader should know that is no cause. */
export function notesOf(findings: Findings, causes: Cause[]): string[] {
  const { timeline, settings, blames, decision } = findings;
  const hook = causes.some(({ id }) => id === 'hook-failed') ? undefined : failedHook(findings);
  const eased = countOf(timeline.all('eased'));
  return [
    settings.expect &&
      causes[0]?.id === settings.expect &&
      `It failed with ${settings.expect}, as the scenario expects.`,
    intendedCost(findings),
    passedOn(findings),
    blames.readiness &&
      'The load went to the readiness endpoint, which is right to turn during a shutdown. Name a real request with --path.',
    ...(decision.verdict === 'pass'
      ? [otherStatuses(findings), highLatency(findings), shortIdleTimeout(findings)]
      : []),
    eased > 0 &&
      `Your service slowed down, so no502 left out ${plural(eased, 'request')}. A rate that is given with --rate is sent in full.`,
    hook && `${hook.evidence} No failed request or kill was put down to it.`,
    ...timeline.all('note').map(({ text }) => text),
  ].filter((note) => typeof note === 'string');
}

function intendedCost({ blames }: Findings): string | undefined {
  const failures = [...(blames['forced-kill']?.failures ?? []), ...(blames.outage?.failures ?? [])];
  if (failures.length === 0) return undefined;
  const times = failures.map(({ at }) => at);
  return `What was broken on purpose cost ${plural(failures.length, 'request')} over ${formatSeconds(largest(times) - smallest(times))} (${summarize(failures)}).`;
}

function passedOn({ blames, neighbours, shutdowns, decision }: Findings): string | undefined {
  const failures = blames['passed-on']?.failures;
  if (!failures) return undefined;
  const names = neighbours
    .filter(({ failing }) => failures.some((failure) => overlaps(failing, failure)))
    .map(({ name }) => name);
  const killed = shutdowns.filter(
    (each) => each.main.killed && decision.violations.kills.every(({ shutdown }) => shutdown !== each),
  );
  const hung =
    killed.length > 0
      ? ` Some never ended, so ${plural(killed.length, 'pod')} had to be killed: give its calls a timeout.`
      : '';
  return `It passed on the errors of ${names.join(' or ')}, and is not to blame for them: ${plural(failures.length, 'request')} (${summarize(failures)}).${hung}`;
}

function otherStatuses({ timeline }: Findings): string | undefined {
  const others = timeline.all('served').filter(({ status }) => status >= 300);
  const counts = [...Map.groupBy(others, ({ status }) => status)].map(
    ([status, slices]) => `${formatCount(countOf(slices))} × ${status}`,
  );
  return counts.length > 0 ? `These replies were not 2xx, and counted as successes: ${counts.join(', ')}.` : undefined;
}

function highLatency({ timeline, firstFaultAt }: Findings): string | undefined {
  const slowestOf = (holds: (slice: Entry<'served'>) => boolean): number =>
    largest(
      Iterator.from(timeline.all('served'))
        .filter(holds)
        .map(({ maxMs }) => maxMs),
    );
  const [baselineMs, slowestMs] = [slowestOf(({ at }) => at < firstFaultAt), slowestOf(() => true)];
  // The slowest request of a mix may be too rare for the baseline.
  const usualMs = Math.max(baselineMs, timeline.last('load')?.slowestMs ?? 0);
  if (slowestMs < usualMs * farAbove.factor + farAbove.ms) return undefined;
  return `The latency rose to ${formatSeconds(slowestMs)}, from at most ${formatSeconds(usualMs)} before the faults. A client with a shorter timeout would have failed.`;
}

function shortIdleTimeout({ timeline, restarts }: Findings): string | undefined {
  // A pod that stops or crashes closes its idle connections too.
  const timeouts = timeline.pods
    .all()
    .filter((pod) => restarts.every((restart) => restart.pod !== pod))
    .flatMap(
      ({ observations, deletion }) =>
        observations.idleTimeout?.filter(({ at }) => at < (deletion?.earliest ?? Infinity)) ?? [],
    );
  const ms = smallest(timeouts.map(({ value }) => Number(value)));
  if (ms >= balancerIdleMs) return undefined;
  return `The server's idle timeout is ${formatSeconds(ms)}, and most balancers keep a connection for 60 s. A request that meets the close gets a 502 at any time, so set the server's above the balancer's.`;
}
