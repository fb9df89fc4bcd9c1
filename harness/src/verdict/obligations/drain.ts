import type { Drain } from '../../analysis/drain.ts';
import type { Analysis } from '../../analysis/index.ts';
import { isGraceful } from '../../analysis/shutdowns.ts';
import { slowerRequestAdvice } from '../excuses/unproven-drain.ts';
import { namesOf, type Obligation } from './obligation.ts';

/** A pod that no route ever listed had no work to drain. */
const dueDrains = ({ drains, workload }: Analysis): Drain[] =>
  drains.all.filter(
    ({ shutdown }) => isGraceful(shutdown) && (workload?.standalone || shutdown.pod.listedAt !== undefined),
  );

/** Each shutdown met work in flight, and finished it. This alone may stay untested, if nothing speaks against it. */
export const drain: Obligation = (analysis) => {
  const pods = (holds: (drain: Drain) => boolean) =>
    dueDrains(analysis).flatMap((each) => (holds(each) ? each.shutdown : []));
  const abandoning = pods(
    ({ showed, droppedUnannounced }) => showed === 'abandoned' || (showed === 'nothing' && droppedUnannounced),
  );
  const dropping = pods(({ showed, droppedConnections }) => showed === 'nothing' && droppedConnections.length > 0);
  return [
    abandoning.length > 0 && {
      reason: `${namesOf(abandoning)} did not wait for a request that was half sent, though no whole one was lost.`,
      advice: slowerRequestAdvice,
    },
    dropping.length > 0 && {
      reason: `${namesOf(dropping)} closed connections that were in use, and showed no drain.`,
      advice: slowerRequestAdvice,
    },
  ];
};

export function isDrainProven(analysis: Analysis): boolean {
  const due = dueDrains(analysis);
  return due.length > 0 && due.every(({ showed }) => showed === 'finished');
}

/** Closing a connection in use loses the next request on it, unless that may be repeated and the pod drains. */
export const droppedBusyConnections = (analysis: Analysis): Drain[] =>
  dueDrains(analysis).filter(
    ({ showed, port, droppedConnections }) =>
      droppedConnections.length > 0 &&
      (showed === 'abandoned' || !analysis.load?.ports.find((each) => each.port === port)?.idempotent),
  );
