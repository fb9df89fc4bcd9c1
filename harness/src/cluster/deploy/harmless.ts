import { cite } from '../../manifests/fields.ts';
import { groupOf, isService, titleOf } from '../../manifests/kinds.ts';
import type { KubeObject, Manifest } from '../../manifests/types.ts';
import { InputError } from '../../support/errors.ts';

/** By API group. Any other kind may draw real traffic to the test's pods, or act outside their namespace. */
const harmlessKinds: Record<string, string[]> = {
  '': [
    'ConfigMap',
    'LimitRange',
    'PersistentVolumeClaim',
    'Pod',
    'ResourceQuota',
    'Secret',
    'Service',
    'ServiceAccount',
  ],
  apps: ['DaemonSet', 'Deployment', 'ReplicaSet', 'StatefulSet'],
  batch: ['Job'],
  policy: ['PodDisruptionBudget'],
  'networking.k8s.io': ['NetworkPolicy'],
  'rbac.authorization.k8s.io': ['Role', 'RoleBinding'],
  // These give the pods their Secrets.
  'external-secrets.io': ['ExternalSecret', 'SecretStore'],
  'secrets-store.csi.x-k8s.io': ['SecretProviderClass'],
};

const isHarmless = (object: KubeObject): boolean => harmlessKinds[groupOf(object)]?.includes(object.kind) ?? false;

/** Others make a DNS record, a network endpoint group or a route for the Service. */
const harmlessAnnotation = /^service\.(kubernetes\.io\/|(alpha|beta)\.openshift\.io\/serving-cert)/;

/** What may be created on a cluster that is not ours: in the run's own namespace, and with no traffic from outside. */
export function keepHarmless(manifests: Manifest[], namespace: string): { kept: Manifest[]; skipped: Manifest[] } {
  return {
    kept: manifests.filter(({ object }) => isHarmless(object)).map((manifest) => confine(manifest, namespace)),
    skipped: manifests.filter(({ object }) => !isHarmless(object)),
  };
}

function confine(manifest: Manifest, own: string): Manifest {
  const refuse = (why: string): never => {
    throw new InputError(
      `${cite(manifest)}: ${titleOf(manifest.object)} ${why}, which --context refuses. Leave it out, or run on kind.`,
    );
  };
  const { namespace, annotations = {} } = manifest.object.metadata;
  if (namespace && namespace !== own) refuse(`names the namespace ${namespace}`);
  if (!isService(manifest)) return manifest;
  const { object } = manifest;
  if (object.spec?.type === 'LoadBalancer') refuse('is a LoadBalancer');
  if (object.spec?.externalIPs?.length) refuse('claims external addresses');
  const kept = Object.fromEntries(Object.entries(annotations).filter(([key]) => harmlessAnnotation.test(key)));
  return { ...manifest, object: { ...object, metadata: { ...object.metadata, annotations: kept } } };
}
