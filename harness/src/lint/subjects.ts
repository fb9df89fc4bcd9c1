import type { V1Container, V1PodSpec, V1ServicePort } from '@kubernetes/client-node';
import { narrow } from '../manifests/target/choose.ts';
import { placeOf } from '../manifests/fields.ts';
import { isService, isWorkload, ofKind } from '../manifests/kinds.ts';
import { containerPath } from '../manifests/pods.ts';
import { declaredPorts, findPort, isAuxiliary, targetPortOf, type PodPort } from '../manifests/target/ports.ts';
import { autoscalersIn, fewestReplicas, scales } from '../manifests/target/replicas.ts';
import { selectedBy, servicesByWorkload } from '../manifests/target/selectors.ts';
import type { Manifest, Path, Place, Service, Workload } from '../manifests/types.ts';
import type { DisruptionBudget, Subject } from './types.ts';

export function subjectsOf(manifests: Manifest[]): Subject[] {
  const workloads = manifests.filter(isWorkload);
  const services = manifests.some(isService)
    ? servicesByWorkload([...workloads, ...distinctServices(manifests)])
    : undefined;
  const autoscalers = Map.groupBy(autoscalersIn(manifests), ({ object }) => object.spec?.scaleTargetRef?.name);
  const budgets = ofKind<DisruptionBudget>(manifests, 'PodDisruptionBudget');
  const budgetsOf = selectedBy(
    workloads.map(({ object }) => object),
    budgets,
    ({ spec }) => spec?.selector,
  );
  const tallies = new Map(budgets.map((manifest) => [manifest, { manifest, pods: 0 }]));
  return workloads.map((manifest) => {
    const { object } = manifest;
    const autoscaler = autoscalers.get(object.metadata.name)?.find((each) => scales(each.object, object));
    const replicas = fewestReplicas(object, autoscaler?.object);
    const covering = budgetsOf.get(object)!.map((budget) => tallies.get(budget)!);
    for (const tally of covering) tally.pods += replicas ?? 0;
    const serving = servingContainers(object, services?.get(object));
    return { manifest, pod: object.spec.template.spec, serving, autoscaler, replicas, budgets: covering };
  });
}

/** Services that differ only in name say nothing new, and each would be followed into every pod that it selects. */
function distinctServices(manifests: Manifest[]): Iterable<Manifest> {
  const gist = ({ metadata, spec }: Service): string => JSON.stringify([metadata.namespace, spec]);
  return new Map(manifests.filter(isService).map((service) => [gist(service.object), service])).values();
}

/** `services` is undefined when the input has none at all. Then a declared port stands for one. */
function servingContainers(workload: Workload, services: Manifest<Service>[] | undefined): V1Container[] {
  const { spec } = workload.spec.template;
  const ports = services
    ? services.flatMap(({ object }) => object.spec?.ports ?? []).flatMap((port) => behind(spec, port) ?? [])
    : declaredPorts(spec);
  // An exporter beside the server needs no hook and no probes of its own.
  const containers = narrow(ports, [({ name }) => !isAuxiliary(name)]).map(({ container }) => container);
  if (containers.length > 0) return [...new Set(containers)];
  // A Service with no ports, or ports that are all UDP.
  return spec.containers.filter(({ ports }) => (services ? services.length : ports?.length)).slice(0, 1);
}

function behind(spec: V1PodSpec, servicePort: V1ServicePort): PodPort | undefined {
  const podPort = findPort(spec, targetPortOf(servicePort));
  return podPort && { ...podPort, name: podPort.name ?? servicePort.name };
}

export const inPod = ({ manifest }: Subject, ...path: Path): Place =>
  placeOf(manifest, ['spec', 'template', 'spec', ...path]);

export const inContainer = (subject: Subject, container: V1Container, ...path: Path): Place =>
  inPod(subject, ...containerPath(subject.pod, container), ...path);
