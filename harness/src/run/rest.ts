import { isViaIngress } from '../../wire/routes.ts';
import { tolerances } from '../analysis/tolerances.ts';
import { countOf, largest } from '../support/numbers.ts';
import { poll } from '../support/poll.ts';
import type { Entry } from '../timeline/entries.ts';
import { isCurrent } from '../timeline/pods.ts';
import type { RunContext } from './context.ts';
import { awaitPods } from './settle.ts';

const longestRestMs = 15_000;
/** A little above the longest lag that has been reported of an ingress. */
const longestIngressLagMs = 75_000;
const recoveredMs = 2000;
const longestRecoveryMs = 8000;

/** Goes on recording once the faults are over: until new pods have stayed up, and rare failures have had time to recur. */
export async function watchAtRest(run: RunContext): Promise<void> {
  await awaitIngress(run);
  await awaitRecurrence(run);
  await awaitRecovery(run);
  const { timeline, signal } = run;
  const youngestAt = largest(
    timeline.pods
      .all()
      .filter(isCurrent)
      .map(({ readyAt = 0 }) => readyAt),
  );
  await timeline.until(() => timeline.now() >= youngestAt + tolerances.stayUpMs, Infinity, signal);
  if (timeline.pods.all().some((pod) => isCurrent(pod) && !pod.state.ready)) await awaitPods(run);
}

/** A caller of another workload, or a pod that a release has changed things for, may be broken for good. */
async function awaitRecovery(run: RunContext): Promise<void> {
  const { timeline, prepared } = run;
  if (prepared.among === 1 && !timeline.last('released')) return;
  if (lastFailedAt(run) > (timeline.last('settled')?.at ?? 0)) await awaitNoFailures(run);
}

const lastFailedAt = ({ timeline }: RunContext): number =>
  largest(
    timeline
      .all('failed')
      .slice(-50)
      .map(({ at, ms }) => at + ms),
  );

/** Waits a few seconds at most, until no request has failed for a while. */
export async function awaitNoFailures(run: RunContext): Promise<void> {
  const { timeline, signal } = run;
  await timeline.until(() => timeline.now() - lastFailedAt(run) > recoveredMs, longestRecoveryMs, signal);
}

/** Only by waiting for it can an ingress with a long lag be told from one that never recovers. */
async function awaitIngress({ timeline, prepared, signal }: RunContext): Promise<void> {
  if (prepared.scenario.url === undefined) return;
  function hasRecovered(): boolean {
    const since = timeline.now() - recoveredMs;
    const served = timeline.all('served').filter(({ at, maxMs, port }) => at + maxMs > since && port === undefined);
    // A request that will time out is not yet among the failures, and is only missing from the successes.
    const keepsUp =
      countOf(served.filter(isViaIngress)) >= countOf(served.filter(({ route }) => route === 'kept')) * 0.75;
    return (
      keepsUp && !timeline.all('failed').some((failure) => isViaIngress(failure) && failure.at + failure.ms > since)
    );
  }
  await poll(
    () => Promise.try(hasRecovered),
    Math.min(longestIngressLagMs, prepared.scenario.readyTimeout),
    signal,
    500,
  );
}

/** A failure on a pod that nobody had deleted may be the service's habit, too rare for the baseline to meet. */
async function awaitRecurrence({ timeline, signal }: RunContext): Promise<void> {
  const failures = timeline.all('failed').filter(({ pod, retry }) => pod && retry !== 'succeeded');
  const isOnStoppingPod = ({ pod, at, ms }: Entry<'failed'>): boolean =>
    at + ms >= (timeline.pods.get(pod)?.deletion?.earliest ?? Infinity);
  const errors = timeline.all('failed').filter(({ error }) => error === 'status').length;
  // An error or two may also have met a shutdown by chance.
  const count = failures.filter((failure) => !isOnStoppingPod(failure)).length || (errors <= 2 ? errors : 0);
  if (count === 0) return;
  const settledAt = timeline.now();
  const usualGapMs = (settledAt - (timeline.all('fault')[0]?.at ?? 0)) / count;
  const recurs = (): boolean =>
    timeline
      .all('failed')
      .slice(-20)
      .some(({ at, pod }) => at > settledAt && pod);
  await timeline.until(recurs, Math.min(longestRestMs, 1000 + usualGapMs * 8), signal);
}
