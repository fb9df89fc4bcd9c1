import { isDeepStrictEqual } from 'node:util';
import { valueAt } from '../fields.ts';
import type { KubeObject, Manifest } from '../types.ts';
import { editsBetween, type Edit } from './edits.ts';

/** An object as it is written, and as it should be. */
export interface Revision {
  manifest: Manifest;
  after: KubeObject;
  edits: Edit[];
}

export const isSameObject = (one: KubeObject, other: KubeObject): boolean =>
  one.kind === other.kind &&
  one.metadata.name === other.metadata.name &&
  one.metadata.namespace === other.metadata.namespace;

/** Those of the manifests that differ from their form in `after`, which has them in the same order. */
export const revisionsOf = (before: Manifest[], after: Manifest[]): Revision[] =>
  before
    .map((manifest, index) => {
      const { object } = after[index] ?? manifest;
      return { manifest, after: object, edits: editsBetween(manifest.object, object) };
    })
    .filter(({ edits }) => edits.length > 0);

/** A chart may write another checksum into its pod template each time that it is rendered. */
function specOf(object: KubeObject): unknown {
  const spec = valueAt(object, ['spec']) as { template?: object } | undefined;
  return spec?.template ? { ...spec, template: { ...spec.template, metadata: undefined } } : spec;
}

/** Whether the manifests have this object, with the same spec. */
export const holds = (manifests: Manifest[], wanted: KubeObject): boolean =>
  manifests.some(({ object }) => isSameObject(object, wanted) && isDeepStrictEqual(specOf(object), specOf(wanted)));
