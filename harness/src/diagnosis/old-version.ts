import { isGraceful } from '../analysis/shutdowns.ts';
import type { Findings } from './cause.ts';

/** All that failed was the shutdown of the old version's pods, and a pod of the new one was seen to stop soundly. */
export function failedOnlyInOldPods({ decision, shutdowns }: Findings): boolean {
  const { kills, crashesInShutdown, closedWithinLag, droppedBusyConnections, ...others } = decision.violations;
  const failing = [
    ...closedWithinLag,
    ...[...decision.unexcused, ...kills, ...crashesInShutdown, ...droppedBusyConnections].map(
      ({ shutdown }) => shutdown,
    ),
  ];
  return (
    decision.verdict === 'fail' &&
    Object.values(others).every(({ length }) => length === 0) &&
    failing.every((shutdown) => shutdown?.pod.state.version === 'old') &&
    shutdowns.some((each) => each.pod.state.version === 'new' && isGraceful(each) && each.main.exit)
  );
}

export const oldPodsOnly = {
  evidence: 'Only pods of the old version failed, and one of the new version stopped cleanly.',
  fix: 'Nothing in the release needs to change. This one deploy will lose requests or kill pods, since it stops the old ones, and the next will not. Make it at a quiet time.',
};
