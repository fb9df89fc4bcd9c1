import { isIngressError } from '../../analysis/infer-pod.ts';
import { nodeLostAt, podsOnLostNodes } from '../../analysis/lost-node.ts';
import { tolerances } from '../../analysis/tolerances.ts';
import { foundNoEndpoint } from '../../analysis/turned-away.ts';
import { smallest } from '../../support/numbers.ts';
import type { Excuse } from './excuse.ts';

export const lostNodeAdvice = 'Run again when every node is ready.';

/** A node falls silent well before Kubernetes says so. From then on, nothing keeps traffic and its pods in step. */
export const lostNode: Excuse<'lost-node'> = {
  id: 'lost-node',
  effect: 'inconclusive',
  because: 'while a node was not ready',
  advice: lostNodeAdvice,
  covers(analysis) {
    const lost = podsOnLostNodes(analysis);
    const lostAt = smallest(lost.flatMap((pod) => nodeLostAt(pod) ?? []));
    return ({ failure }) => {
      const { at, pod, error } = failure;
      const isAfter = at >= lostAt - tolerances.watchMs;
      if (isAfter && foundNoEndpoint(failure, analysis)) return true;
      if (pod && !lost.some(({ id }) => id === pod)) return false;
      const gotNoAnswer = error === 'timeout' || error === 'unreachable' || isIngressError(failure);
      return gotNoAnswer ? at >= lostAt - tolerances.silentNodeMs : isAfter && error === 'refused';
    };
  },
};
