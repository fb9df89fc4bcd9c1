import type { Analysis } from '../../analysis/index.ts';
import type { Entry } from '../../timeline/entries.ts';
import type { Obligation, Shortfall } from './obligation.ts';

/** Each fault disturbed a pod, and a rollout to an image ended on that image. */
export const faults: Obligation = (analysis) => {
  const applied = analysis.timeline.all('fault');
  const disturbances = disturbancesOf(analysis);
  return [
    applied.length === 0 && 'No fault was applied.',
    ...applied.flatMap((fault, index) => [
      !disturbances.some((at) => at >= fault.at && at < (applied[index + 1]?.at ?? Infinity)) &&
        `The fault "${fault.name}" disturbed no pod.`,
      otherImage(fault, analysis),
    ]),
  ];
};

function disturbancesOf({ timeline }: Analysis): number[] {
  const changes = timeline.pods
    .all()
    .flatMap((pod) => [pod.createdAt, pod.deletion?.seenAt, ...pod.crashes.map(({ finishedAt }) => finishedAt + 1000)]);
  return [...changes, ...timeline.all('endpoints').map(({ at }) => at)].filter((at) => at !== undefined);
}

/** An admission webhook may point an image at a mirror. */
const withoutRegistry = (image: string): string => image.slice(image.lastIndexOf('/') + 1);

function otherImage({ at, image }: Entry<'fault'>, { timeline, workload }: Analysis): Shortfall | undefined {
  const settledAt = timeline.all('settled').find((settled) => settled.at > at)?.at;
  if (image === undefined || settledAt === undefined) return undefined;
  const other = timeline.pods
    .all()
    .filter(({ createdAt, deletion }) => createdAt <= settledAt && (deletion?.seenAt ?? Infinity) >= settledAt)
    .flatMap(({ specs }) => specs.find(({ name }) => name === workload?.serving)?.image ?? [])
    .find((running) => withoutRegistry(running) !== withoutRegistry(image));
  if (other === undefined) return undefined;
  return {
    reason: `The rollout was to ${image}, and a pod still ran ${other} when it ended.`,
    advice: "Look for a partition in the workload's strategy, or for a controller that puts the image back.",
  };
}
