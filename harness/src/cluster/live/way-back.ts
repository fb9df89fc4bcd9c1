import { setTimeout as sleep } from 'node:timers/promises';
import { graceSecondsOf } from '../../manifests/pods.ts';
import { formatSeconds } from '../../support/duration.ts';
import { SetupError } from '../../support/errors.ts';
import { rollsByItself, settledReplicas, workloadKinds } from '../../workloads/index.ts';
import type { RunningWorkload } from '../../workloads/kind.ts';
import { ignoring, pathOf, type Api } from '../api/api.ts';
import type { WorkloadHandle } from '../api/workload.ts';
import { hasEnded, isReady } from '../observe/pod-state.ts';
import type { StoredPod } from '../api/stored.ts';

/** The workload as the run found it. */
export interface Start {
  /** Its pods' uids. */
  pods: string[];
  /** Where its template is kept, as `resource/name`. */
  revision: string | undefined;
}

const isServing = (pod: StoredPod): boolean => isReady(pod) && !pod.metadata.deletionTimestamp;
const uidOf = (pod: StoredPod): string => pod.metadata.uid;

/** The pods that were made during the run, from a template that the workload no longer has. */
function testPodsOf({ kind, metadata, status }: RunningWorkload, pods: StoredPod[], start: Start): StoredPod[] {
  const current = status?.updateRevision ? `controllerrevisions/${status.updateRevision}` : start.revision;
  return pods.filter(
    (pod) => !start.pods.includes(uidOf(pod)) && workloadKinds[kind].revisionOf(metadata.name, pod) !== current,
  );
}

/** Waits until the pods have followed the workload back, and deletes the test pods that no controller would replace. */
export async function awaitWayBack(api: Api, handle: WorkloadHandle, start: Start, patienceMs: number): Promise<void> {
  const kind = workloadKinds[handle.kind];
  let testPods: string[] | undefined;
  let best = { progress: -1, at: 0 };
  for (; ; await sleep(250)) {
    const workload = await handle.read();
    const pods = (await handle.pods()).filter((pod) => !hasEnded(pod));
    const byItself = rollsByItself(workload);
    if (workload.status?.observedGeneration === workload.metadata.generation)
      testPods ??= byItself && !kind.waitsOnUnreadyPod ? [] : testPodsOf(workload, pods, start).map(uidOf);
    const left = pods.filter((pod) => testPods?.includes(uidOf(pod)));
    const isWhole = settledReplicas(workload) === pods.length && pods.every(isServing);
    if (isWhole && (byItself || left.length === 0)) return;

    const next = left.find((pod) => !isReady(pod)) ?? (isWhole ? left[0] : undefined);
    if (next && !next.metadata.deletionTimestamp) {
      const path = pathOf(handle.namespace, 'pods', next.metadata.name);
      await api.delete(path, { preconditions: { uid: uidOf(next) } }).catch(ignoring(409));
    }

    const progress = kind.progress(workload).updated + pods.filter(isServing).length;
    if (progress > best.progress) best = { progress, at: performance.now() };
    const waitedMs = performance.now() - best.at;
    if (waitedMs > patienceMs + graceSecondsOf(workload.spec.template.spec) * 1000) {
      const names = pods.filter((pod) => !isServing(pod) || left.includes(pod)).map((pod) => pod.metadata.name);
      throw new SetupError(
        `its settings are back, but its pods made no progress for ${formatSeconds(waitedMs)}` +
          (names.length > 0 ? `. Not ready, or still on the test's template: ${names.join(', ')}.` : '.'),
      );
    }
  }
}
