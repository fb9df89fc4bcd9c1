import type { V1StatefulSet } from '@kubernetes/client-node';
import { isRecord, valueAt } from '../../manifests/fields.ts';
import { podSpecOf } from '../../manifests/pods.ts';
import type { KubeObject, Manifest, Service } from '../../manifests/types.ts';
import { InputError } from '../../support/errors.ts';
import { inParallel } from '../../support/parallel.ts';
import { poll } from '../../support/poll.ts';
import { ApiError, ignoring, type Api } from '../api/api.ts';
import { marked, runLabel } from '../api/owner.ts';
import { isKnown, place, type Known, type NamespaceOptions, type Placed } from './namespaces.ts';

export type ApplyOptions = Pick<NamespaceOptions, 'runId' | 'undo' | 'signal'>;

/** Creates the objects, pods last so that they find what they mount. Gives those whose kind the cluster lacks. */
export async function apply(api: Api, placed: Placed[], options: ApplyOptions): Promise<Manifest[]> {
  const createAll = (batch: Placed[]) => inParallel(batch.filter(isKnown), 8, (each) => create(api, each, options));
  const wanted = placed.filter(({ manifest }) => manifest.object.kind !== 'Namespace');
  const hasPods = ({ manifest }: Placed): boolean => podSpecOf(manifest.object) !== undefined;
  await createAll(wanted.filter((each) => !hasPods(each)));

  const defined = new Set(wanted.map(({ manifest }) => (manifest.object as Definition).spec?.names?.kind));
  const unknown = wanted.filter(({ resource }) => !resource);
  const custom = unknown.filter(({ manifest }) => defined.has(manifest.object.kind));
  let served = custom;
  const areServed = async (): Promise<boolean> => {
    served = (await Promise.all(custom.map(({ manifest, namespace }) => place(api, [manifest], namespace)))).flat();
    return served.every(isKnown);
  };
  await poll(areServed, 10_000, options.signal);

  await createAll([...served, ...wanted.filter(hasPods)]);
  return [...unknown.filter((each) => !custom.includes(each)), ...served.filter(({ resource }) => !resource)].map(
    ({ manifest }) => manifest,
  );
}

type Definition = KubeObject & { spec?: { names?: { kind: string } } };

/** Creates one object. One that Kubernetes refuses is bad input. */
export async function create(
  api: Api,
  { manifest, resource, namespace }: Known,
  { runId, undo }: ApplyOptions,
): Promise<void> {
  const object = forCreation(manifest.object, runId);
  const path = resource.path(namespace);
  try {
    await api.create(`${path}?fieldValidation=Strict`, object);
  } catch (error) {
    if (!(error instanceof ApiError) || ![400, 409, 422].includes(error.status)) throw error;
    const { kind, metadata } = object;
    if (error.status === 409) {
      // Ours, if the reply to an earlier try was lost. Kubernetes makes the default service account by itself.
      const found = await api.get<KubeObject>(`${path}/${metadata.name}`);
      if (found.metadata.labels?.[runLabel] === runId) return;
      if (kind === 'ServiceAccount' && metadata.name === 'default')
        return borrow(api, `${path}/default`, found, manifest.object, undo);
    }
    throw refusalOf(manifest, error);
  }
}

export function refusalOf(manifest: Manifest, error: ApiError): InputError {
  const { kind, metadata } = manifest.object;
  const field = /(?:field "|invalid: \[?|field \w+\.)([\w.[\]]+)/.exec(error.message)?.[1] ?? '';
  const line = manifest.lineOf(
    field
      .split(/[.[\]]+/)
      .filter(Boolean)
      .map((step) => (/^\d+$/.test(step) ? Number(step) : step)),
  );
  const reason = kind === 'Secret' ? `${field || 'a field'} is not valid` : error.message;
  return new InputError(`${manifest.file}:${line}: Kubernetes refused ${kind} ${metadata.name}: ${reason}`);
}

/** Gives the run's settings to an object that was there before, for as long as the run lasts. It never gets the run's label. */
async function borrow(
  api: Api,
  path: string,
  found: KubeObject,
  { apiVersion: _version, kind: _kind, metadata: { labels, annotations }, ...fields }: KubeObject,
  undo: AsyncDisposableStack,
): Promise<void> {
  const patch = { ...fields, metadata: { labels: labels ?? {}, annotations: annotations ?? {} } };
  undo.defer(
    async () => void (await api.until(undefined).patch(path, reverse(patch, found), 'merge').catch(ignoring(404))),
  );
  await api.patch(path, patch, 'merge');
}

/** The merge patch that takes `patch` back. */
function reverse(patch: object, before: unknown): object {
  return Object.fromEntries(
    Object.entries(patch).map(([key, value]) => {
      const old = valueAt(before, [key]);
      return [key, isRecord(value) ? reverse(value, old) : (old ?? null)];
    }),
  );
}

/** The object with this run's marks, and without what another cluster gave it if it was exported from one. */
function forCreation(object: KubeObject, runId: string): KubeObject {
  const {
    uid,
    resourceVersion: _version,
    ownerReferences: _owners,
    managedFields: _fields,
    ...metadata
  } = object.metadata;
  const created = { ...object, metadata: marked(metadata, runId) };
  const claims = object.kind === 'StatefulSet' && (object as V1StatefulSet).spec?.volumeClaimTemplates;
  if (claims) {
    // A claim outlives its StatefulSet, and is then found by this label.
    const volumeClaimTemplates = claims.map((claim) => ({ ...claim, metadata: marked(claim.metadata ?? {}, runId) }));
    return { ...created, spec: { ...(object as V1StatefulSet).spec, volumeClaimTemplates } } as KubeObject;
  }
  const { spec } = object as Service;
  if (!uid || object.kind !== 'Service' || spec?.clusterIP === 'None') return created;
  return { ...created, spec: { ...spec, clusterIP: undefined, clusterIPs: undefined } } as Service;
}
