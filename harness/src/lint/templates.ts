import type { V1PodSpec } from '@kubernetes/client-node';
import { placeOf, valueAt } from '../manifests/fields.ts';
import { builtInKind, isPatch, isWorkload } from '../manifests/kinds.ts';
import { checkShape } from '../manifests/read/objects.ts';
import { templateShape } from '../manifests/read/shapes.ts';
import type { KubeObject, Manifest, Path, Workload } from '../manifests/types.ts';
import type { Listed, LintResult } from './types.ts';

/** Where built-in and custom kinds keep their pod template. A Pod is its own. */
const templatePaths: Path[] = [
  ['spec', 'template'],
  ['spec', 'podTemplate'],
  ['spec', 'jobTemplate', 'spec', 'template'],
  ['spec', 'jobTargetRef', 'template'],
];

const templatePathOf = (object: KubeObject): Path | undefined =>
  (builtInKind(object) === 'Pod' ? [[]] : templatePaths).find((path) =>
    Array.isArray(valueAt(object, [...path, 'spec', 'containers'])),
  );

export const hasPodTemplate = (object: KubeObject): boolean => templatePathOf(object) !== undefined;

export const listed = (manifest: Manifest): Listed => ({
  kind: manifest.object.kind,
  name: manifest.object.metadata.name,
  namespace: manifest.object.metadata.namespace,
  ...placeOf(manifest),
});

/** Every object with a pod template, in the form of a Deployment, and those whose template cannot be checked. */
export function workloadsIn(manifests: Manifest[]): {
  workloads: Manifest<Workload>[];
  skipped: LintResult['skipped'];
} {
  const found: ReturnType<typeof workloadsIn> = { workloads: [], skipped: [] };
  for (const manifest of manifests) {
    const workload = isWorkload(manifest) ? manifest : asWorkload(manifest);
    if (typeof workload === 'string') found.skipped.push({ ...listed(manifest), reason: workload });
    else if (workload) found.workloads.push(workload);
  }
  return found;
}

/** Gives the reason for an object that makes pods and does not show them. */
function asWorkload(manifest: Manifest): Manifest<Workload> | string | undefined {
  const { object } = manifest;
  if (isPatch(manifest)) return 'has no selector or no image, as in a kustomize patch';
  if (valueAt(object, ['spec', 'workloadRef'])) return 'takes its pod template from another workload';
  const path = templatePathOf(object);
  if (!path) return undefined;
  const template = structuredClone(valueAt(object, path)) as Workload['spec']['template'];
  if (!hasImage(template.spec) && object.kind !== 'DeploymentConfig') return 'has a pod template with no image';
  // Knative lets a container go without a name.
  if (object.kind === 'Service') for (const container of template.spec.containers) container.name ??= 'user-container';

  const { replicas, strategy } = valueAt(object, ['spec']) as Workload['spec'];
  const spec = {
    template,
    selector: { matchLabels: template.metadata?.labels },
    strategy: { type: strategy?.type },
    ...(Number.isInteger(replicas) && { replicas }),
  };
  const written = (inView: Path): Path =>
    inView[0] === 'spec' && inView[1] === 'template' ? [...path, ...inView.slice(2)] : inView;
  const workload = {
    object: { ...object, spec } as Workload,
    file: manifest.file,
    nameInBase: manifest.nameInBase,
    lineOf: (inView: Path) => manifest.lineOf(written(inView)),
    patchedAt: (inView: Path) => manifest.patchedAt?.(written(inView)),
  };
  checkShape(workload, { spec: { template: templateShape } });
  return workload;
}

const hasImage = ({ containers }: V1PodSpec): boolean => containers.some((each) => valueAt(each, ['image']));
