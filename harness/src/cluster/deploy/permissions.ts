import type { V1SelfSubjectAccessReview } from '@kubernetes/client-node';
import { SetupError } from '../../support/errors.ts';
import { isKubernetesAtLeast } from '../../support/kubernetes-version.ts';
import type { Cluster } from '../provision/cluster.ts';

/** A verb and a resource, as `kubectl auth can-i` takes them: `patch deployments.apps`, `get pods/log`, `delete pods NAME`. */
export type Permission = `${string} ${string}`;

export const basicPermissions: Permission[] = [
  'create configmaps',
  'delete configmaps',
  'create pods',
  'get pods',
  'list pods',
  'watch pods',
  'delete pods',
  'get pods/log',
  'get pods/portforward',
  'list events',
  'watch events',
  'get services',
  'list endpointslices.discovery.k8s.io',
  'watch endpointslices.discovery.k8s.io',
];

/** From 1.35, a WebSocket to a pod needs `create` as well as `get`. */
export const onVersion = (permissions: Permission[], version: string): Permission[] =>
  permissions.flatMap((each): Permission[] =>
    each.startsWith('get pods/portforward') && isKubernetesAtLeast(version, 35)
      ? [each, `create ${each.slice('get '.length)}`]
      : [each],
  );

/** Names every permission that is missing, before anything is started. */
export async function requirePermissions(
  cluster: Cluster,
  namespace: string,
  permissions: Permission[],
): Promise<void> {
  const isAllowed = async (permission: Permission): Promise<boolean> => {
    const [, verb, resource, group, subresource, name] =
      /^(\S+) ([^./ ]+)\.?([^/ ]*)\/?(\S*) ?(.*)$/.exec(permission) ?? [];
    const spec = { resourceAttributes: { verb, resource, group, subresource, namespace, name } };
    const path = '/apis/authorization.k8s.io/v1/selfsubjectaccessreviews';
    return (await cluster.api.create<V1SelfSubjectAccessReview>(path, { spec })).status?.allowed === true;
  };
  const { gitVersion } = await cluster.api.get<{ gitVersion: string }>('/version');
  const wanted = [...new Set(onVersion(permissions, gitVersion))];
  const answers = await Promise.all(wanted.map(isAllowed));
  const missing = wanted.filter((_, index) => !answers[index]);
  if (missing.length === 0) return;
  throw new SetupError(
    `Context ${cluster.name} lacks permission in namespace ${namespace} to: ${missing.join(', ')}. ` +
      'The roles in k8s/rbac/ grant what no502 needs.',
  );
}
