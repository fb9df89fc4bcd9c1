import type { V1LabelSelector } from '@kubernetes/client-node';
import { valueAt } from '../fields.ts';
import { isService, isWorkload, sameNamespace } from '../kinds.ts';
import type { KubeObject, Manifest, Service, Workload } from '../types.ts';

const labelsOf = (workload: Workload): Record<string, string> => workload.spec.template.metadata?.labels ?? {};

export function matchesLabels(
  { matchLabels = {}, matchExpressions = [] }: V1LabelSelector,
  labels: Record<string, string>,
): boolean {
  return (
    Object.entries(matchLabels).every(([key, value]) => labels[key] === value) &&
    matchExpressions.every(({ key, operator, values = [] }) => {
      const holds =
        Object.hasOwn(labels, key) && (operator.includes('Exist') || values.some((value) => value === labels[key]));
      return operator === 'In' || operator === 'Exists' ? holds : !holds;
    })
  );
}

/** For each workload, the objects whose selector takes in its pods. */
export function selectedBy<T extends KubeObject>(
  workloads: Workload[],
  selecting: Manifest<T>[],
  selectorOf: (object: T) => V1LabelSelector | undefined,
): Map<Workload, Manifest<T>[]> {
  const pairs = (labels: Record<string, string>): string[] => Object.entries(labels).map((pair) => pair.join('='));
  // A large bundle has thousands on each side, too many to try every pair.
  const byLabel = Map.groupBy(
    workloads.flatMap((workload) => pairs(labelsOf(workload)).map((label) => ({ label, workload }))),
    ({ label }) => label,
  );
  const result = new Map(workloads.map((workload): [Workload, Manifest<T>[]] => [workload, []]));
  for (const manifest of selecting) {
    const selector = selectorOf(manifest.object);
    if (!selector) continue;
    const [rarest] = pairs(selector.matchLabels ?? {})
      .map((label) => byLabel.get(label) ?? [])
      .sort((a, b) => a.length - b.length);
    for (const workload of rarest?.map((entry) => entry.workload) ?? workloads) {
      if (sameNamespace(manifest.object, workload) && matchesLabels(selector, labelsOf(workload)))
        result.get(workload)?.push(manifest);
    }
  }
  return result;
}

/** For each workload, the Services that select it. */
export const servicesByWorkload = (manifests: Manifest[]): Map<Workload, Manifest<Service>[]> =>
  selectedBy(
    manifests.filter(isWorkload).map(({ object }) => object),
    manifests.filter(isService),
    serviceSelector,
  );

/** Unlike a label selector, a Service's empty one selects nothing. */
export const serviceSelector = ({ spec }: Service): V1LabelSelector | undefined =>
  spec?.type === 'ExternalName' || Object.keys(spec?.selector ?? {}).length === 0
    ? undefined
    : { matchLabels: spec?.selector };

/** The Services whose selector matches no pod that the manifests make, whatever kind makes it. */
export function servicesSelectingNothing(manifests: Manifest[]): Manifest<Service>[] {
  const pods = manifests.flatMap(({ object }) => {
    const path = object.kind === 'Pod' ? ['metadata', 'labels'] : ['spec', 'template', 'metadata', 'labels'];
    const labels = valueAt(object, path) as Record<string, string> | undefined;
    return labels ? { object, labels } : [];
  });
  return manifests.filter(isService).filter(({ object: service }) => {
    const selector = Object.entries((service.spec?.type !== 'ExternalName' && service.spec?.selector) || {});
    const selects = ({ object, labels }: (typeof pods)[number]): boolean =>
      sameNamespace(service, object) && selector.every(([key, value]) => labels[key] === value);
    return selector.length > 0 && !pods.some(selects);
  });
}
