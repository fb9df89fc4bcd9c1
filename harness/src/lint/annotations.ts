import { placeOf } from '../manifests/fields.ts';
import type { Manifest, Place, Workload } from '../manifests/types.ts';

export const annotationPrefix = 'no502.dev/';

export interface Annotation {
  /** Without the prefix. */
  name: string;
  value: string;
  place: Place;
}

/** no502's annotations: those of the workload, then those of its pod template. */
export function annotationsOf(manifest: Manifest<Workload>): Annotation[] {
  const { metadata, spec } = manifest.object;
  const holders = [
    { path: ['metadata'], annotations: metadata.annotations },
    { path: ['spec', 'template', 'metadata'], annotations: spec.template.metadata?.annotations },
  ];
  return holders.flatMap(({ path, annotations = {} }) =>
    Object.keys(annotations)
      .filter((key) => key.startsWith(annotationPrefix))
      .map((key) => ({
        name: key.slice(annotationPrefix.length),
        value: annotations[key]?.trim() ?? '',
        place: placeOf(manifest, [...path, 'annotations', key]),
      })),
  );
}
