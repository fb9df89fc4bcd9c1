import type { V1PodSpec, V1Role, V1StatefulSet } from '@kubernetes/client-node';
import { placeOf } from './fields.ts';
import { builtInKind, ofKind, sameNamespace } from './kinds.ts';
import { containerPath, containersOf, podSpecOf, podSpecPath } from './pods.ts';
import type { KubeObject, Manifest, Path, Place } from './types.ts';

export interface Reference extends Place {
  kind: 'Secret' | 'ConfigMap' | 'ServiceAccount' | 'PersistentVolumeClaim';
  name: string;
}

type Need = [kind: Reference['kind'], source: { name?: string; optional?: boolean } | undefined, path: Path];

const inEveryNamespace = ['ServiceAccount/default', 'ConfigMap/kube-root-ca.crt'];

/** What pods need in order to start and the manifests do not hold, each at its first mention. */
export function missingReferences(manifests: Manifest[]): Reference[] {
  const given = Map.groupBy(manifests, ({ object }) => `${builtInKind(object)}/${object.metadata.name}`);
  const missing = new Map<string, Reference>();
  for (const manifest of manifests) {
    const { object } = manifest;
    const [spec, specPath] = [podSpecOf(object), podSpecPath(object)];
    // No run waits for a CronJob's pods.
    if (!spec || !specPath || object.kind === 'CronJob') continue;
    for (const [kind, { name, optional } = {}, path] of needsOf(spec)) {
      const id = `${kind}/${name}`;
      if (!name || optional || inEveryNamespace.includes(id)) continue;
      if (given.get(id)?.some((other) => sameNamespace(other.object, object))) continue;
      if (kind === 'PersistentVolumeClaim' && claimsItself(object, spec, name)) continue;
      if (mayBeMade(kind, name, manifests)) continue;
      const key = `${object.metadata.namespace}/${id}`;
      if (!missing.has(key)) missing.set(key, { kind, name, ...placeOf(manifest, [...specPath, ...path]) });
    }
  }
  return [...missing.values()];
}

/** Whether a Job or an init container may make it: one of them names it, or the manifests let their pods create its kind. */
function mayBeMade(kind: Reference['kind'], name: string, manifests: Manifest[]): boolean {
  if (kind !== 'Secret' && kind !== 'ConfigMap') return false;
  const makers = manifests.flatMap(({ object }) => {
    const spec = podSpecOf(object) ?? { containers: [] };
    return ['Job', 'Pod'].includes(object.kind) ? containersOf(spec) : (spec.initContainers ?? []);
  });
  const words = makers
    .flatMap(({ command = [], args = [], env = [] }) => [...command, ...args, ...env.map(({ value = '' }) => value)])
    .flatMap((text) => String(text).split(/[^\w.-]+/));
  const allows = (listed: string[] | undefined, wanted: string): boolean =>
    Array.isArray(listed) && listed.some((each) => each === wanted || each === '*');
  const isAllowed = ['Role', 'ClusterRole']
    .flatMap((role) => ofKind<V1Role>(manifests, role))
    .flatMap(({ object }) => object.rules ?? [])
    .some(({ verbs, resources }) => allows(verbs, 'create') && allows(resources, `${kind.toLowerCase()}s`));
  return words.includes(name) || (makers.length > 0 && isAllowed);
}

/** A StatefulSet's claim template replaces the volume of the same name. */
function claimsItself(object: KubeObject, spec: V1PodSpec, claim: string): boolean {
  const volume = spec.volumes?.find(({ persistentVolumeClaim }) => persistentVolumeClaim?.claimName === claim);
  const templates = object.kind === 'StatefulSet' ? (object as V1StatefulSet).spec?.volumeClaimTemplates : undefined;
  return templates?.some(({ metadata }) => metadata?.name === volume?.name) ?? false;
}

/** The ConfigMaps and Secrets of the manifests that a workload's pods read. */
export function settingsOf(workload: KubeObject, manifests: Manifest[]): Manifest[] {
  const needs = new Set(
    needsOf(podSpecOf(workload) ?? { containers: [] }).map(([kind, source]) => `${kind}/${source?.name}`),
  );
  return manifests.filter(
    ({ object }) =>
      ['ConfigMap', 'Secret'].includes(object.kind) &&
      needs.has(`${object.kind}/${object.metadata.name}`) &&
      sameNamespace(object, workload),
  );
}

function* needsOf(spec: V1PodSpec): Generator<Need> {
  const account = spec.serviceAccountName ? 'serviceAccountName' : 'serviceAccount';
  yield ['ServiceAccount', { name: spec[account] }, [account]];
  for (const container of containersOf(spec)) {
    const at = containerPath(spec, container);
    for (const [index, { valueFrom }] of (container.env ?? []).entries()) {
      const path = [...at, 'env', index, 'valueFrom'];
      yield ['Secret', valueFrom?.secretKeyRef, [...path, 'secretKeyRef', 'name']];
      yield ['ConfigMap', valueFrom?.configMapKeyRef, [...path, 'configMapKeyRef', 'name']];
    }
    for (const [index, { secretRef, configMapRef }] of (container.envFrom ?? []).entries()) {
      yield ['Secret', secretRef, [...at, 'envFrom', index, 'secretRef', 'name']];
      yield ['ConfigMap', configMapRef, [...at, 'envFrom', index, 'configMapRef', 'name']];
    }
  }
  for (const [index, { secret, configMap, persistentVolumeClaim, projected }] of (spec.volumes ?? []).entries()) {
    const at = ['volumes', index];
    yield ['Secret', { name: secret?.secretName, optional: secret?.optional }, [...at, 'secret', 'secretName']];
    yield ['ConfigMap', configMap, [...at, 'configMap', 'name']];
    yield [
      'PersistentVolumeClaim',
      { name: persistentVolumeClaim?.claimName },
      [...at, 'persistentVolumeClaim', 'claimName'],
    ];
    for (const [part, source] of (projected?.sources ?? []).entries()) {
      yield ['Secret', source.secret, [...at, 'projected', 'sources', part, 'secret', 'name']];
      yield ['ConfigMap', source.configMap, [...at, 'projected', 'sources', part, 'configMap', 'name']];
    }
  }
}
