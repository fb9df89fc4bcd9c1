import type { Endpoint, StoppingPod } from '../../wire/plan.ts';
import type { ContainerSpec } from '../timeline/entries.ts';
import { isDeleted, type DeletedPod, type Pod } from '../timeline/pods.ts';
import type { Recording } from '../timeline/timeline.ts';
import { tell, type Agent } from './agent.ts';

type Times = Omit<StoppingPod, keyof Endpoint>;

/** Aimed probes are under way this long before the earliest that the signal can come. */
export const aimLeadMs = 300;
/** A half-sent request blocks a sync worker, so it goes only once the routes have surely sent their last. */
const afterLagMs = 300;
/** A server that waits for a half-sent request must still have time to exit. */
const beforeKillMs = 1500;

export function aimTimes(earliestSignalAt: number, signalAt: number, lagEndsAt: number, deadline: number): Times {
  const from = earliestSignalAt - aimLeadMs;
  return {
    from,
    signalAt,
    holdFrom: Math.max(from, lagEndsAt + afterLagMs),
    holdUntil: deadline - beforeKillMs,
  };
}

/** A hook whose length the spec does not tell may end at any time. */
export function timesOfDeletion({ specs, deletion }: DeletedPod, serving: string | undefined, lagMs: number): Times {
  const { at, earliest, graceMs } = deletion;
  const sleepMs = (spec?: ContainerSpec): number => Math.min(graceMs, (spec?.hook?.seconds ?? 0) * 1000);
  const ordinary = specs.filter(({ sidecar }) => !sidecar);
  const main = ordinary.find(({ name }) => name === serving) ?? ordinary[0];
  return aimTimes(earliest + Math.min(...ordinary.map(sleepMs)), at + sleepMs(main), at + lagMs, at + graceMs);
}

export function aimAt(agent: Agent, endpoint: Endpoint, times: Times): Promise<void> {
  const onItsClock = Object.entries(times).map(([name, at]) => [name, at + agent.offsetMs]);
  return agent.call('aim', { ...endpoint, ...(Object.fromEntries(onItsClock) as Times) });
}

/** Has an agent aim at each pod that is deleted, if the Service ever sent to it. */
export function aimAtDeletedPods(
  agent: Agent,
  timeline: Recording,
  lagMs: number,
  portsOf: (pod: Pod) => Endpoint['ports'],
): Disposable {
  const aimedAt = new Set<Pod>();
  return timeline.listen((entry) => {
    const pod = entry.kind === 'pod' ? timeline.pods.get(entry.pod) : undefined;
    if (!pod || !isDeleted(pod) || !pod.state.ip || pod.listedAt === undefined || aimedAt.has(pod)) return;
    aimedAt.add(pod);
    tell(
      aimAt(
        agent,
        { pod: pod.id, ip: pod.state.ip, ports: portsOf(pod) },
        timesOfDeletion(pod, timeline.last('workload')?.serving, lagMs),
      ),
    );
  });
}
