import type { Pod } from '../timeline/pods.ts';
import type { Facts } from './facts.ts';

/** When Kubernetes first said that the pod's node was not ready. It then takes the pod out of its Services. */
export const nodeLostAt = ({ events }: Pod): number | undefined =>
  events.find(({ reason }) => reason === 'NodeNotReady')?.at;

export const isOnLostNode = (pod: Pod): boolean => nodeLostAt(pod) !== undefined;

export const podsOnLostNodes = ({ timeline }: Pick<Facts, 'timeline'>): Pod[] =>
  timeline.pods.all().filter(isOnLostNode);
