import { tolerances } from '../analysis/tolerances.ts';
import { largest } from '../support/numbers.ts';
import type { Entry } from '../timeline/entries.ts';
import { isCurrent } from '../timeline/pods.ts';
import type { RunContext } from './context.ts';
import { awaitPods } from './settle.ts';

const longestRestMs = 15_000;

/** Goes on recording once the faults are over: until new pods have stayed up, and rare failures have had time to recur. */
export async function watchAtRest(run: RunContext): Promise<void> {
  await awaitRecurrence(run);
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
