import type { PodResult } from '../checks/result.ts';

/** The pods in their order, or if there are too many, those that were killed or have the least headroom. */
export const tightest = (pods: PodResult[], most: number): PodResult[] =>
  pods.length <= most
    ? pods
    : pods
        .toSorted((one, other) => +other.killed - +one.killed || one.headroomSeconds - other.headroomSeconds)
        .slice(0, most);
