import { isRecord, valueAt } from '../fields.ts';
import { groupOf, isWorkload, sameNamespace } from '../kinds.ts';
import { checkShape } from '../read/objects.ts';
import { templateShape } from '../read/shapes.ts';
import { autoscalersIn } from '../target/replicas.ts';
import type { KubeObject, Manifest, Workload } from '../types.ts';

const replaceable = [
  'argoproj.io/Rollout',
  'apps.openshift.io/DeploymentConfig',
  '/DeploymentConfig',
  'apps/ReplicaSet',
  '/ReplicationController',
];

const isReplaceable = (object: KubeObject): boolean =>
  replaceable.includes(`${groupOf(object)}/${object.kind}`) && !object.metadata.ownerReferences?.length;

/** Their own strategies need a controller that kind lacks. This one never lowers the capacity. */
const strategy = { type: 'RollingUpdate', rollingUpdate: { maxSurge: '25%', maxUnavailable: 0 } };

function asDeployment(
  manifest: Manifest,
  { template }: Partial<Workload['spec']>,
  from = manifest,
): Manifest | undefined {
  const { replicas, minReadySeconds } = valueAt(manifest.object, ['spec']) as Partial<Workload['spec']>;
  const containers: unknown = template?.spec?.containers;
  // OpenShift fills the image in from a trigger.
  if (
    !Array.isArray(containers) ||
    !containers.every((each) => isRecord(each) && /\w/.test(String((each.image as string | undefined) ?? '')))
  )
    return undefined;
  const spec = { replicas, minReadySeconds, strategy, selector: { matchLabels: template?.metadata?.labels }, template };
  const object = JSON.parse(
    JSON.stringify({ apiVersion: 'apps/v1', kind: 'Deployment', metadata: from.object.metadata, spec }),
  ) as Workload;
  const standIn = { ...from, object, standsFor: manifest.object.kind };
  checkShape(standIn, { spec: { template: templateShape } });
  return standIn;
}

/** The manifests, with a Deployment in place of each Argo Rollout, DeploymentConfig, ReplicaSet and ReplicationController. */
export function withStandIns(manifests: Manifest[]): Manifest[] {
  const replaced = new Map<Manifest, Manifest[]>();
  for (const manifest of manifests.filter(
    ({ object }) => isReplaceable(object) && isRecord(valueAt(object, ['spec'])),
  )) {
    const { object } = manifest;
    const borrowed = manifests
      .filter(isWorkload)
      .find(
        (other) =>
          other.object.metadata.name === valueAt(object, ['spec', 'workloadRef', 'name']) &&
          sameNamespace(other.object, object),
      );
    const standIn = asDeployment(manifest, valueAt((borrowed ?? manifest).object, ['spec']) ?? {}, borrowed);
    if (!standIn) continue;
    replaced.set(manifest, [standIn]);
    if (borrowed) replaced.set(borrowed, []);
    for (const autoscaler of autoscalersIn(manifests)) {
      const { spec } = autoscaler.object;
      if (spec?.scaleTargetRef?.kind !== object.kind || spec.scaleTargetRef.name !== object.metadata.name) continue;
      const scaleTargetRef = { kind: 'Deployment', name: standIn.object.metadata.name };
      replaced.set(autoscaler, [
        { ...autoscaler, object: { ...autoscaler.object, spec: { ...spec, scaleTargetRef } } as KubeObject },
      ]);
    }
  }
  return manifests.flatMap((manifest) => replaced.get(manifest) ?? manifest);
}
