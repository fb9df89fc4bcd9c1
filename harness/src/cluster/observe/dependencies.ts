import { sum } from '../../support/numbers.ts';
import type { Recording } from '../../timeline/timeline.ts';
import { statusesOf } from './pod-state.ts';
import type { StoredPod } from '../api/stored.ts';

/** Gives a function for each change of an untested workload's pod, which records its loss once the load has begun. */
export function dependencyRecorder(timeline: Recording): (pod: StoredPod) => void {
  const known = new Map<string, { restarts: number; isDeleted: boolean }>();
  return (pod) => {
    const { uid, name, deletionTimestamp } = pod.metadata;
    const before = known.get(uid);
    const now = {
      restarts: sum(statusesOf(pod).map(({ restartCount }) => restartCount)),
      isDeleted: Boolean(deletionTimestamp),
    };
    known.set(uid, now);
    if (!before || !timeline.last('load') || timeline.last('end')) return;
    if (now.isDeleted && !before.isDeleted) timeline.record('dependencyLost', { name, how: 'deleted' });
    else if (now.restarts > before.restarts) timeline.record('dependencyLost', { name, how: 'restarted' });
  };
}
