import { cite } from '../manifests/fields.ts';
import { containerPath, runningContainers } from '../manifests/pods.ts';
import { minimumField } from '../manifests/target/replicas.ts';
import type { Path, Target } from '../manifests/types.ts';
import type { WorkloadFacts } from '../timeline/entries.ts';
import type { Recording } from '../timeline/timeline.ts';
import type { PreparedScenario, PreparedWorkload } from './prepared.ts';

/** Records what the checks need to know of one workload and of the scenario. */
export function recordPlan(
  prepared: PreparedWorkload,
  { workloads, leftOut, release }: PreparedScenario,
  timeline: Recording,
): void {
  const { scenario, target, initial, lagMs, notes } = prepared;
  const { shutdown: shutdownMs, headroom: headroomMs, p99: p99Ms } = scenario.limits;
  const facts = workloadFacts(target);
  const behind = `the workload behind Service ${facts.name}`;
  const calls = workloads.filter(({ label }) => prepared.calls.includes(label)).map(({ shortName }) => shortName);
  timeline.record('workload', {
    ...facts,
    label: prepared.shortName === facts.name ? undefined : prepared.shortName,
    hasService: initial?.service !== undefined,
    service: initial?.service?.manifest.object.metadata.name,
    exitsOnly: scenario.exitsOnly || undefined,
    isAdded: initial ? undefined : true,
    calls: calls.length > 0 ? calls : undefined,
    ...(scenario.target.watch.length > 0
      ? {
          type: 'Service',
          strategy: '',
          minReadySeconds: undefined,
          places: { spec: behind, pod: `the pod template of ${behind}`, containers: {} },
        }
      : { standsFor: target.workload.standsFor }),
  });
  timeline.record('settings', {
    lagMs,
    limits: { shutdownMs, headroomMs, p99Ms },
    allowedExitCodes: scenario.allowExitCodes,
    expect: scenario.expect?.cause,
    from: release?.from,
    policy: { sleepSeconds: scenario.policy.sleepSeconds, graceSeconds: scenario.policy.graceSeconds },
  });
  for (const port of initial?.portsLeftOut ?? []) timeline.record('portLeftOut', port);
  for (const workload of leftOut) timeline.record('workloadLeftOut', workload);
  for (const text of notes) timeline.record('note', { text });
}

function workloadFacts(target: Target): WorkloadFacts {
  const { workload, service, serving, replicas, exclusiveClaim } = target;
  const [autoscaler] = target.autoscalers;
  const { kind, metadata, spec } = workload.object;
  const pod = spec.template.spec;
  const podPath = ['spec', 'template', 'spec'];
  const containers = runningContainers(pod);
  const main = containers.find(({ name }) => name === serving?.container) ?? pod.containers[0];
  const pathOf = (container: (typeof containers)[number]): Path => [...podPath, ...containerPath(pod, container)];
  const fieldsOf = (part: string, holder: object, path: Path): [string, string][] =>
    Object.keys(holder).map((field) => [`${part}.${field}`, cite(workload, [...path, field])]);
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
    autoscaler: autoscaler && {
      place: cite(autoscaler, ['spec', minimumField(autoscaler.object)]),
      field: minimumField(autoscaler.object),
    },
    exclusiveClaim,
    places: {
      service: service && cite(service.manifest, ['spec', 'publishNotReadyAddresses']),
      spec: cite(workload, ['spec']),
      pod: cite(workload, podPath),
      containers: Object.fromEntries(containers.map((each) => [each.name, cite(workload, pathOf(each))])),
      fields: Object.fromEntries([
        ...fieldsOf('spec', spec, ['spec']),
        ...fieldsOf('pod', pod, podPath),
        ...containers.flatMap((each) => fieldsOf(`containers.${each.name}`, each, pathOf(each))),
      ]),
    },
  };
}
