import type { Analysis } from '../../analysis/index.ts';
import { isSameImage } from '../../support/images.ts';
import type { Entry } from '../../timeline/entries.ts';
import type { Obligation, Shortfall } from './obligation.ts';

/** Each fault disturbed a pod, a rollout to an image ended on that image, and a pod of the release was stopped. */
export const faults: Obligation = (analysis) => {
  const { timeline, settings, shutdowns } = analysis;
  const applied = timeline.all('fault');
  const disturbances = disturbancesOf(analysis);
  return [
    applied.length === 0 && 'No fault was applied.',
    ...applied.flatMap((fault, index) => [
      !fault.elsewhere &&
        fault.type !== 'command' &&
        !disturbances.some((at) => at >= fault.at && at < (applied[index + 1]?.at ?? Infinity)) &&
        `The fault "${fault.name}" disturbed no pod.`,
      otherImage(fault, analysis),
    ]),
    ofCommand(analysis),
    settings.from !== undefined &&
      shutdowns.length > 0 &&
      shutdowns.every(({ pod }) => pod.state.version === 'old') &&
      'No pod of the new version was stopped.',
  ];
};

/** The user's own deploy may leave this workload alone, but it must have stopped a pod of some workload. */
function ofCommand({ timeline, shutdowns, neighbours }: Analysis): Shortfall | false {
  const failure = timeline.last('commandFailed');
  if (failure) return { reason: failure.reason, advice: 'Mend the command, and run again.' };
  return (
    timeline.all('fault').some(({ type }) => type === 'command') &&
    shutdowns.length === 0 &&
    neighbours.every(({ stops }) => stops.length === 0) && {
      reason: 'No pod was stopped, so no shutdown was tested.',
      advice: 'Watch a deploy that replaces pods. If it comes later than its command ends, add --for DURATION.',
    }
  );
}

function disturbancesOf({ timeline }: Analysis): number[] {
  const changes = timeline.pods
    .all()
    .flatMap((pod) => [pod.createdAt, pod.deletion?.seenAt, ...pod.crashes.map(({ finishedAt }) => finishedAt + 1000)]);
  return [...changes, ...timeline.all('endpoints').map(({ at }) => at)].filter((at) => at !== undefined);
}

function otherImage({ at, image }: Entry<'fault'>, { timeline, workload }: Analysis): Shortfall | undefined {
  const settledAt = timeline.all('settled').find((settled) => settled.at > at)?.at;
  if (image === undefined || settledAt === undefined) return undefined;
  const other = timeline.pods
    .all()
    .filter(({ createdAt, deletion }) => createdAt <= settledAt && (deletion?.seenAt ?? Infinity) >= settledAt)
    .flatMap(({ specs }) => specs.find(({ name }) => name === workload?.serving)?.image ?? [])
    .find((running) => !isSameImage(running, image));
  if (other === undefined) return undefined;
  return {
    reason: `The rollout was to ${image}, and a pod still ran ${other} when it ended.`,
    advice: "Look for a partition in the workload's strategy, or for a controller that puts the image back.",
  };
}
