import type { CoreV1Event } from '@kubernetes/client-node';
import { runLabel } from '../cluster/api/owner.ts';
import { watchNamespace, type Listener } from '../cluster/observe/cluster-watcher.ts';
import { dependencyRecorder } from '../cluster/observe/dependencies.ts';
import { followRuntime } from '../cluster/observe/runtime-events.ts';
import { obstacleOfEvent, obstacleOfPod, type Obstacle } from '../cluster/observe/obstacles.ts';
import { WorkloadRecorder } from '../cluster/observe/workload-recorder.ts';
import type { ApplicationContext, RunContext } from './context.ts';
import { isLive } from './prepared.ts';
import type { StoredPod } from '../cluster/api/stored.ts';

/** The scheduler may need a moment, or room that a terminating pod still holds. */
const obstacleMs = 2000;

export function recorderOf({ prepared, cluster, workload, members, timeline, lifetime }: RunContext): WorkloadRecorder {
  const options = { namespace: workload.namespace, ports: members.ports, knowsSecrets: !isLive(prepared.scenario) };
  return new WorkloadRecorder(cluster, options, timeline, lifetime);
}

/** Starts the watches that feed each workload's recorder. */
export async function observe(
  application: ApplicationContext,
  observed: { run: RunContext; recorder: WorkloadRecorder }[],
): Promise<void> {
  const { cluster, lifetime } = application;
  for (const node of cluster.nodes)
    followRuntime(node, (event) => observed.forEach(({ recorder }) => recorder.runtimeEvent(event)), lifetime).catch(
      () => {},
    );
  const namespaces = Map.groupBy(observed, ({ run }) => run.workload.namespace);
  await Promise.all(
    [...namespaces].map(([namespace, own]) =>
      watchNamespace(
        cluster,
        namespace,
        own.map(({ run, recorder }) => listenerOf(run, recorder, application)),
        lifetime,
      ),
    ),
  );
}

function listenerOf(run: RunContext, recorder: WorkloadRecorder, { runs }: ApplicationContext): Listener {
  const { prepared, members, timeline } = run;
  const obstacles = obstacleWatch(run);
  const recordDependency = dependencyRecorder(timeline);
  const present = new Map<string, StoredPod>();

  function pod(object: StoredPod, gone: boolean): void {
    const { uid, labels, ownerReferences } = object.metadata;
    if (gone) present.delete(uid);
    else present.set(uid, object);
    const standing = members.standingOf(object);
    if (standing) recorder.pod(object, gone, standing);
    else {
      const isJob = ownerReferences?.some(({ kind }) => kind === 'Job');
      const isRuns = labels?.[runLabel] === prepared.runId || !(isLive(prepared.scenario) || isJob);
      if (!isRuns || runs.some((other) => other.members.standingOf(object))) return;
      // The agents are the only pods of a run that nothing owns.
      if (ownerReferences && !isJob) recordDependency(object);
    }
    obstacles.pod(object, gone);
  }

  return {
    recording: timeline,
    services: members.ports.services,
    pod,
    slice: (slice, gone) => recorder.slice(slice, gone),
    event(event) {
      recorder.event(event);
      obstacles.event(event);
    },
    service:
      members.followService &&
      ((service, gone) => members.followService?.(service, gone) && present.forEach((each) => pod(each, false))),
  };
}

/** Halts the run when the environment keeps one of its pods from starting. */
function obstacleWatch({ prepared, cluster, workload, timeline, lifetime }: RunContext) {
  const halt = (reason: string): void => timeline.record('halt', { why: 'environment', reason });
  const lasting = new Map<string, { reason: string; since: number }>();
  const [ours, terminating] = [new Set<string>(), new Set<string>()];
  // A watched deploy is the user's own, and must be seen to its end whatever it runs into.
  const mayPass = ({ mayPass: passes }: Obstacle): boolean =>
    passes || (prepared.scenario.target.watch.length > 0 && timeline.last('fault') !== undefined);

  const timer = setInterval(() => {
    for (const obstacle of lasting.values()) if (terminating.size > 0) obstacle.since = timeline.now();
    const overdue = lasting.values().find(({ since }) => timeline.now() - since > obstacleMs);
    if (overdue && !timeline.last('halt')) halt(overdue.reason);
  }, 200);
  lifetime.addEventListener('abort', () => clearInterval(timer));

  return {
    pod(pod: StoredPod, gone: boolean): void {
      const { uid, deletionTimestamp } = pod.metadata;
      ours.add(uid);
      terminating[deletionTimestamp && !gone ? 'add' : 'delete'](uid);
      const found = gone ? undefined : obstacleOfPod(pod, !cluster.own && cluster.nodes.length === 0);
      if (found && mayPass(found)) timeline.record('obstacle', { reason: found.reason });
      if (!found || mayPass(found)) lasting.delete(uid);
      else lasting.set(uid, { reason: found.reason, since: lasting.get(uid)?.since ?? timeline.now() });
    },
    event(event: CoreV1Event): void {
      const { uid = '', kind, name = '' } = event.involvedObject;
      const isOurs = ours.has(uid) || (kind !== 'Pod' && `${name}-`.startsWith(`${workload.name}-`));
      const found = isOurs ? obstacleOfEvent(event) : undefined;
      if (found && mayPass(found)) timeline.record('obstacle', { reason: found.reason });
      else if (found) halt(found.reason);
    },
  };
}
