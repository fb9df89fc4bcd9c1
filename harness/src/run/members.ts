import type { V1Service } from '@kubernetes/client-node';
import type { Api } from '../cluster/api/api.ts';
import type { StoredPod } from '../cluster/api/stored.ts';
import { WorkloadHandle } from '../cluster/api/workload.ts';
import type { PlannedPorts } from '../cluster/observe/endpoint-slices.ts';
import { containersOf } from '../manifests/pods.ts';
import type { ServedPort, Target } from '../manifests/types.ts';
import { isSameImage } from '../support/images.ts';
import type { PodState, Version } from '../timeline/entries.ts';
import type { Pod } from '../timeline/pods.ts';
import { workloadKinds } from '../workloads/index.ts';
import type { PreparedWorkload } from './prepared.ts';

/** Which pods are a tested workload's, and what sets them apart. */
export interface Members {
  /** What is to be recorded of a pod beside its state, or undefined if it is not one of them. */
  standingOf(pod: StoredPod): Pick<PodState, 'version' | 'unselected'> | undefined;
  /** Its ports and probes, which a release may have changed. */
  targetOf(pod: Pod): Target;
  ports: PlannedPorts;
  /** The version that is being deployed. */
  version?: Version;
  /** For a watched Service: takes each change of a Service, and says whether other pods may be members now. */
  followService?(service: V1Service, gone: boolean): boolean;
  /** For a watched Service: whether more of a deploy is likely to come. */
  isMidway?(): boolean;
}

export const handleOf = (api: Api, { workload: { object } }: Target, namespace: string): WorkloadHandle =>
  new WorkloadHandle(api, object, object.metadata.namespace || namespace);

/** For each port of `planned`, the one that takes its place in `other`. */
export function portPairs(planned: Target, other: Target): [ServedPort, ServedPort][] {
  const others = planned.otherPorts.flatMap((port): [ServedPort, ServedPort][] => {
    const same = other.otherPorts.find(({ service }) => service?.port === port.service?.port);
    return same ? [[port, same]] : [];
  });
  return [[planned, other], ...others];
}

export function plannedPorts(planned: Target, ...versions: Target[]): PlannedPorts {
  const nameOf = ({ service }: ServedPort): string | undefined => service?.manifest.object.metadata.name;
  const all = [planned, ...versions];
  const named = all.flatMap((version) =>
    portPairs(planned, version).filter(([, own]) => nameOf(own) === nameOf(version)),
  );
  return {
    services: [...new Set(all.flatMap((version) => nameOf(version) ?? []))],
    main: planned.serving?.port,
    byName: new Map(named.map(([port, own]) => [own.service?.portName ?? '', port.serving?.port ?? 0])),
  };
}

/** The pods of a workload, and in a release those of the one that it follows. */
export function membersOfWorkload(prepared: PreparedWorkload, api: Api): Members {
  const { target, initial = target, changes, scenario, takes, namespace } = prepared;
  const handles = [target, initial].map((each) => handleOf(api, each, namespace));
  const isRelease = prepared.initial !== target;
  const releaseImage = scenario.faults.map(({ endsOn }) => endsOn).find((image) => image && takes.includes(image));
  const versions = new Map<string | undefined, Version | undefined>();

  function versionOf(pod: StoredPod, { kind, name }: WorkloadHandle): Version | undefined {
    if (releaseImage)
      return containersOf(pod.spec).some(({ image = '' }) => isSameImage(image, prepared.imageName(releaseImage)))
        ? 'new'
        : 'old';
    if (!isRelease) return undefined;
    if (!changes) return 'new';
    // A pod that is made of an old template is old, whenever that is. One that only reads new settings is new once it starts after them.
    const key = changes === 'template' ? workloadKinds[kind].revisionOf(name, pod) : pod.metadata.uid;
    if (!versions.has(key)) versions.set(key, members.version);
    return versions.get(key);
  }

  const members: Members = {
    version: isRelease ? 'old' : undefined,
    ports: plannedPorts(initial, target),
    standingOf(pod) {
      const owner = handles.find((handle) => handle.owns(pod));
      return owner && { version: versionOf(pod, owner) };
    },
    targetOf: ({ state }) => (state.version === 'old' ? initial : target),
  };
  return members;
}
