import type { V1Pod } from '@kubernetes/client-node';
import { obstacleOfEvent, obstacleOfPod } from '../cluster/observe/obstacles.ts';
import { ClusterWatcher } from '../cluster/observe/cluster-watcher.ts';
import { dependencyRecorder } from '../cluster/observe/dependencies.ts';
import { runLabel } from '../cluster/api/owner.ts';
import type { RunContext } from './context.ts';

/** The scheduler may need a moment, or room that a terminating pod still holds. */
const obstacleMs = 2000;

/** Starts the watches, and halts the run when the environment keeps one of its pods from starting. */
export async function observe({
  prepared,
  cluster,
  workload,
  timeline,
  lifetime,
}: RunContext): Promise<ClusterWatcher> {
  const { scenario, target, runId } = prepared;
  const live = scenario.target.live !== undefined;
  const owns = (pod: V1Pod): boolean => workload.owns(pod);
  const service = target.service?.manifest.object.metadata.name;
  const watcher = new ClusterWatcher(
    cluster,
    { namespace: workload.namespace, owns, service, knowsSecrets: !live },
    timeline,
    lifetime,
  );
  const halt = (reason: string): void => timeline.record('halt', { why: 'environment', reason });
  const obstacles = new Map<string, { reason: string; since: number }>();
  const recordDependency = dependencyRecorder(timeline);
  const ours = new Set<string>();
  const terminating = new Set<string>();

  const timer = setInterval(() => {
    for (const obstacle of obstacles.values()) if (terminating.size > 0) obstacle.since = timeline.now();
    const lasting = obstacles.values().find(({ since }) => timeline.now() - since > obstacleMs);
    if (lasting && !timeline.last('halt')) halt(lasting.reason);
  }, 200);
  lifetime.addEventListener('abort', () => clearInterval(timer));

  await watcher.start({
    pod(pod, gone) {
      const { uid = '', labels, ownerReferences, deletionTimestamp } = pod.metadata!;
      const isJob = ownerReferences?.some(({ kind }) => kind === 'Job');
      if (!owns(pod) && labels?.[runLabel] !== runId && (live || isJob)) return;
      ours.add(uid);
      // The agents are the only pods of a run that nothing owns.
      if (!owns(pod) && ownerReferences && !isJob) recordDependency(pod);
      terminating[deletionTimestamp && !gone ? 'add' : 'delete'](uid);
      const found = gone ? undefined : obstacleOfPod(pod, !cluster.own && cluster.nodes.length === 0);
      if (found?.mayPass) timeline.record('obstacle', { reason: found.reason });
      if (!found || found.mayPass) obstacles.delete(uid);
      else obstacles.set(uid, { reason: found.reason, since: obstacles.get(uid)?.since ?? timeline.now() });
    },
    event(event) {
      const { uid = '', kind, name = '' } = event.involvedObject;
      const isOurs = ours.has(uid) || (kind !== 'Pod' && `${name}-`.startsWith(`${workload.name}-`));
      const found = isOurs ? obstacleOfEvent(event) : undefined;
      if (found?.mayPass) timeline.record('obstacle', { reason: found.reason });
      else if (found) halt(found.reason);
    },
  });
  return watcher;
}
