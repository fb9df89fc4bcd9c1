import type { KubeObject, Manifest, Service, Workload } from './types.ts';

export const groupOf = ({ apiVersion }: Pick<KubeObject, 'apiVersion'>): string =>
  apiVersion.slice(0, Math.max(0, apiVersion.indexOf('/')));

/** The kind, unless a custom resource has borrowed its name, as Knative's Service and OpenKruise's StatefulSet do. */
export const builtInKind = (object: Pick<KubeObject, 'apiVersion' | 'kind'>): string | undefined =>
  /^([a-z]*|(networking|rbac\.authorization)\.k8s\.io)$/.test(groupOf(object)) ? object.kind : undefined;

const hasWorkloadKind = (object: KubeObject): boolean =>
  ['Deployment', 'StatefulSet', 'DaemonSet'].includes(builtInKind(object) ?? '');

/** A workload's kind with too little to run, as in a kustomize patch: no selector, or no image. */
export function isPatch({ object }: Manifest): boolean {
  if (!hasWorkloadKind(object)) return false;
  const { spec } = object as { spec?: Partial<Workload['spec']> };
  return !spec?.selector || !spec.template?.spec?.containers?.some(({ image }) => image);
}

export const isWorkload = (manifest: Manifest): manifest is Manifest<Workload> =>
  hasWorkloadKind(manifest.object) && !isPatch(manifest);

export const isService = (manifest: Manifest): manifest is Manifest<Service> =>
  builtInKind(manifest.object) === 'Service';

/** A built-in kind, or one of the custom kinds that no502 understands. */
export const knownKind = (object: KubeObject): string | undefined =>
  ['keda.sh', 'gateway.networking.k8s.io'].includes(groupOf(object)) ? object.kind : builtInKind(object);

/** The objects of one kind, typed as far as shapes.ts has checked them. */
export const ofKind = <T>(manifests: Manifest[], kind: string): Manifest<KubeObject & T>[] =>
  manifests.filter(({ object }) => object.kind === kind && knownKind(object)) as Manifest<KubeObject & T>[];

/** An object that names no namespace may be applied into any. */
export const sameNamespace = ({ metadata: a }: KubeObject, { metadata: b }: KubeObject): boolean =>
  !a.namespace || !b.namespace || a.namespace === b.namespace;

export const titleOf = ({ kind, metadata }: KubeObject): string => `${kind} ${metadata.name}`;

const shortKinds = { Deployment: 'deploy', StatefulSet: 'sts', DaemonSet: 'ds' };

/** The workload kind that kubectl takes a word for: `deploy`, `deployments` or `Deployment.apps`. */
export function kindNamed(word: string): string | undefined {
  const plain = word.toLowerCase().replace(/\.apps$/, '');
  return Object.entries(shortKinds).find(([kind, short]) =>
    [kind.toLowerCase(), `${kind.toLowerCase()}s`, short].includes(plain),
  )?.[0];
}

export const isHeadless = (service: Manifest<Service> | undefined): boolean =>
  service?.object.spec?.clusterIP === 'None';
