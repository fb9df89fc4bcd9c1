import type { V1Pod } from '@kubernetes/client-node';
import type { StoredPod } from '../cluster/api/stored.ts';
import { podId } from '../cluster/observe/pod-state.ts';
import { fieldNames, pathsBetween } from '../manifests/application/release.ts';
import { manifestOf } from '../manifests/read/objects.ts';
import { matchesLabels, serviceSelector } from '../manifests/target/selectors.ts';
import { targetOf } from '../manifests/target/target.ts';
import type { Manifest, Service, Target, Workload } from '../manifests/types.ts';
import { InputError } from '../support/errors.ts';
import { isCurrent } from '../timeline/pods.ts';
import type { Recording } from '../timeline/timeline.ts';
import { plannedPorts, type Members } from './members.ts';

/** A Job's pod may carry the same labels, and ends by itself. */
export function selects(service: Service, { metadata }: V1Pod): boolean {
  const selector = serviceSelector(service);
  return (
    selector !== undefined &&
    matchesLabels(selector, metadata?.labels ?? {}) &&
    !metadata?.ownerReferences?.some(({ kind }) => kind === 'Job')
  );
}

/** A pod in the form of a workload, so that its ports and probes are read as any other's. */
export function asWorkload({ metadata, spec }: StoredPod, name: string, replicas: number): Manifest<Workload> {
  const { labels, annotations } = metadata;
  const template = { metadata: { labels, annotations }, spec };
  const object = {
    apiVersion: 'apps/v1',
    kind: 'Deployment',
    metadata: { name },
    spec: { replicas, selector: { matchLabels: labels }, template },
  } as const;
  return { ...manifestOf(object, `service/${name}`), standsFor: 'Service' };
}

/** The pods that a live Service selects or has selected, whatever owns them. Its own changes are recorded. */
export function membersOfService(planned: Target, first: Service, timeline: Recording): Members {
  let service = first;
  const known = new Map<string, { target: Target; revision: string }>();
  const ports = plannedPorts(planned);
  const { name } = first.metadata;

  function describe(pod: StoredPod): Target {
    const workload = asWorkload(pod, name, 1);
    try {
      return targetOf(workload, [workload, manifestOf(service, name)], { port: planned.service?.port });
    } catch (error) {
      // The Service has lost the port, or names one that this pod lacks. Its requests will show that.
      if (error instanceof InputError) return planned;
      throw error;
    }
  }

  return {
    ports,
    standingOf(pod) {
      const { uid, ownerReferences, labels } = pod.metadata;
      if (!selects(service, pod)) return known.has(podId(uid)) ? { unselected: true } : undefined;
      if (!known.has(podId(uid)))
        known.set(podId(uid), {
          target: describe(pod),
          revision: `${ownerReferences?.[0]?.uid} ${labels?.['controller-revision-hash']}`,
        });
      return {};
    },
    targetOf: ({ id }) => known.get(id)?.target ?? planned,
    followService(changed, gone) {
      if (changed.metadata?.name !== name) return false;
      const fields = fieldNames(pathsBetween(service.spec, changed.spec, ['spec']));
      if (!gone && fields.length === 0) return false;
      service = { ...service, spec: changed.spec };
      timeline.record('released', { object: `Service ${name}`, how: gone ? 'removed' : 'changed', fields });
      const main = changed.spec?.ports?.find(({ port }) => port === planned.service?.port);
      if (main && ports.main) ports.byName.set(main.name ?? '', ports.main);
      return true;
    },
    isMidway() {
      const pods = timeline.pods.all();
      const beganAt = timeline.all('fault')[0]?.at ?? Infinity;
      const revisionsOf = (some: typeof pods) => new Set(some.map(({ id }) => known.get(id)?.revision));
      const [before, now] = [
        revisionsOf(pods.filter(({ createdAt }) => createdAt < beganAt)),
        revisionsOf(pods.filter(isCurrent)),
      ];
      const areMixed = !now.isSubsetOf(before) && !now.isDisjointFrom(before);
      return areMixed || pods.some(({ state, deletion }) => state.unselected && !deletion);
    },
  };
}
