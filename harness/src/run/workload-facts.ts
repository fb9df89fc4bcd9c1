import { cite } from '../manifests/fields.ts';
import { containerPath, runningContainers } from '../manifests/pods.ts';
import { minimumField } from '../manifests/target/replicas.ts';
import type { Target } from '../manifests/types.ts';
import type { WorkloadFacts } from '../timeline/entries.ts';

/** What the checks need to know of the workload. */
export function workloadFacts(target: Target): WorkloadFacts {
  const { workload, service, serving, replicas, exclusiveClaim } = target;
  const [autoscaler] = target.autoscalers;
  const { kind, metadata, spec } = workload.object;
  const pod = spec.template.spec;
  const podPath = ['spec', 'template', 'spec'];
  const containers = runningContainers(pod);
  const main = containers.find(({ name }) => name === serving?.container) ?? containers[0]!;
  return {
    type: kind,
    name: metadata.name,
    replicas,
    strategy: (spec.strategy ?? spec.updateStrategy)?.type ?? 'RollingUpdate',
    maxSurge: (spec.strategy ?? spec.updateStrategy)?.rollingUpdate?.maxSurge,
    minReadySeconds: spec.minReadySeconds ?? 0,
    hasService: service !== undefined,
    listsUnready: service?.manifest.object.spec?.publishNotReadyAddresses,
    serving: main.name,
    runs: [main.image, main.command?.[0]].join(' ').trim(),
    port: serving?.port,
    service: service?.manifest.object.metadata.name,
    autoscaler: autoscaler && { place: cite(autoscaler, ['spec']), field: minimumField(autoscaler.object) },
    exclusiveClaim,
    places: {
      service: service && cite(service.manifest, ['spec', 'publishNotReadyAddresses']),
      spec: cite(workload, ['spec']),
      pod: cite(workload, podPath),
      containers: Object.fromEntries(
        containers.map((each) => [each.name, cite(workload, [...podPath, ...containerPath(pod, each)])]),
      ),
    },
  };
}
