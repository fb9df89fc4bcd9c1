import { setTimeout as sleep } from 'node:timers/promises';
import { hasEnded, podId } from '../cluster/observe/pod-state.ts';
import { formatSeconds } from '../support/duration.ts';
import { SetupError } from '../support/errors.ts';
import { plural } from '../support/text.ts';
import { sliceMs } from '../../wire/outcomes.ts';
import { dialPods } from '../../wire/routes.ts';
import { isCurrent, isServing, isTerminating, type Pod } from '../timeline/pods.ts';
import { Stuck } from './halt.ts';
import type { RunContext } from './context.ts';

/** After this many restarts the kubelet's back-off is longer than the wait is worth. */
const hopelessRestarts = 3;
/** A pod that is ready and still serves nothing after this has shown its failure. */
const tryingMs = 30_000;

/** How long a watched Service's pods must stay as they are for its deploy to count as over. */
const quietMs = { whenDone: 2000, whenNothingHappened: 10_000, midway: 35_000 };

/** No controller can be asked of a watched Service, so its pods must have been left alone for a while. */
function isQuiet({ timeline, members }: RunContext, since: number): boolean {
  if (!timeline.last('fault')) return true;
  const hasStoppedPod = timeline.pods.all().some(({ deletion }) => deletion);
  const ms = members.isMidway?.() ? quietMs.midway : hasStoppedPod ? quietMs.whenDone : quietMs.whenNothingHappened;
  return timeline.now() >= Math.max(since, timeline.last('pod')?.at ?? 0, timeline.last('endpoints')?.at ?? 0) + ms;
}

/**
 * Waits until every old pod is gone, or with `whileOldOnesStop` on its way out, and every new one is ready. The deadline
 * runs from the last progress.
 */
export async function awaitPods(run: RunContext, whileOldOnesStop = false): Promise<void> {
  const { workload, members, timeline, prepared, signal } = run;
  const { readyTimeout } = prepared.scenario;
  const startedAt = timeline.now();
  const present = (): Pod[] =>
    timeline.pods.all().filter((pod) => isCurrent(pod) || (isTerminating(pod) && !whileOldOnesStop));
  const looksWhole = (): boolean => present().length > 0 && present().every(isServing);

  /** The watch may be behind, so the server has the last word. */
  async function isWhole(): Promise<boolean> {
    const [wanted, listed] = await Promise.all([workload.settledReplicas(), workload.pods()]);
    const running = listed.filter((pod) => !hasEnded(pod) && !(whileOldOnesStop && pod.metadata?.deletionTimestamp));
    const agrees = running.every(
      ({ metadata }) => !metadata.deletionTimestamp && timeline.pods.get(podId(metadata.uid)),
    );
    return looksWhole() && agrees && running.length === wanted && present().length === wanted;
  }

  for (;;) {
    if (await timeline.until(looksWhole, 500, signal)) {
      if (members.isMidway ? isQuiet(run, startedAt) : await isWhole()) return;
      await sleep(50, undefined, { signal });
      if (members.isMidway) continue;
    }
    const progress = timeline.pods
      .all()
      .flatMap(({ readyAt = 0, goneAt, deletion }) => [
        readyAt,
        goneAt ?? (deletion ? deletion.at + deletion.graceMs : 0),
      ]);
    const unready = present().filter((pod) => isCurrent(pod) && !pod.state.ready);
    // A pod in a crash loop may be ready between its restarts, and so get past one fault and into the next.
    const since = timeline.all('fault')[0]?.at ?? startedAt;
    const looping = unready.some(
      ({ crashes }) => crashes.filter(({ finishedAt }) => finishedAt > since).length >= hopelessRestarts,
    );
    if (!looping && timeline.now() < Math.max(startedAt, ...progress) + readyTimeout) continue;
    const waited = formatSeconds(timeline.now() - startedAt);
    const ran = ({ state }: Pod): boolean =>
      state.containers.some(({ running, restarts, exit }) => running || restarts > 0 || exit);
    const obstacle = timeline.last('obstacle');
    if (obstacle && obstacle.at >= (timeline.last('fault')?.at ?? 0) && !unready.some(ran))
      throw new SetupError(`The pods did not start in ${waited}. ${obstacle.reason}`);
    const [first] = unready;
    if (first && !unready.some(ran)) {
      const said = first.events.at(-1)?.message ?? '';
      throw new SetupError(`The cluster did not start pod ${first.state.name} in ${waited}. ${said}`.trim());
    }
    throw new Stuck(
      unready.length > 0
        ? `${plural(unready.length, 'pod')} did not become ready in ${waited}.`
        : `The pods did not settle in ${waited}.`,
    );
  }
}

/** Waits until the Service lists every pod. */
export function awaitListing({ timeline, prepared, signal }: RunContext): Promise<boolean> {
  const isListed = (pod: Pod): boolean =>
    !isCurrent(pod) || (timeline.last('endpoints')?.ready.includes(pod.id) ?? false);
  return timeline.until(() => timeline.pods.all().every(isListed), prepared.scenario.readyTimeout, signal);
}

/** Waits until a fault has had its whole effect: old pods gone, new pods ready and tried, routes caught up. */
export async function settle(run: RunContext, whileOldOnesStop = false): Promise<void> {
  const { timeline, prepared, signal } = run;
  await awaitPods(run, whileOldOnesStop);
  const load = timeline.last('load');
  if (!load) return;
  if (!(await awaitListing(run))) throw new Stuck('The Service does not list the new pods.');
  const caughtUpAt = whileOldOnesStop ? 0 : (timeline.last('endpoints')?.at ?? 0) + prepared.lagMs + sliceMs;
  await timeline.until(() => timeline.now() >= caughtUpAt, Infinity, signal);
  // Through a Service or an ingress, nothing tells which pod served a request.
  if (!dialPods(load.ports.flatMap(({ routes }) => routes))) return;
  const isTried = (pod: Pod): boolean =>
    !isCurrent(pod) || (pod.servedAt ?? -Infinity) >= (pod.listedAt ?? Infinity) - sliceMs;
  await timeline.until(() => timeline.pods.all().every(isTried), tryingMs, signal);
}
