import { isGraceful } from '../../analysis/shutdowns.ts';
import { tolerances } from '../../analysis/tolerances.ts';
import { formatSeconds } from '../../support/duration.ts';
import { isCurrent } from '../../timeline/pods.ts';
import { within } from '../../analysis/facts.ts';
import { namesOf, type Obligation } from './obligation.ts';

/** Every container's exit was seen, and new pods stayed up for a few seconds. */
export const exits: Obligation = ({ timeline, shutdowns, restarts, badReleases, isAimed }) => {
  const unseen = shutdowns.filter(isGraceful).filter(({ endings }) => endings.some(({ exit }) => !exit));
  const restarted = restarts.filter(({ pod }) => !within(badReleases, pod.createdAt));
  const endsAt = timeline.last('end')?.at ?? Infinity;
  const young = timeline.pods
    .all()
    .filter((pod) => isAimed && isCurrent(pod) && !(endsAt - (pod.readyAt ?? Infinity) >= tolerances.stayUpMs))
    .map((pod) => ({ pod }));
  return [
    unseen.length > 0 && `The exit code of ${namesOf(unseen)} was not seen.`,
    restarted.length > 0 && {
      reason: `A container of ${namesOf(restarted)} ended by itself, and did not stay up.`,
      advice: 'Have it run until it gets its signal.',
    },
    young.length > 0 &&
      `${namesOf(young)} had not been up for ${formatSeconds(tolerances.stayUpMs)} when the run ended.`,
  ];
};
