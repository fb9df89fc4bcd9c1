import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../support/errors.ts';
import { identityOf } from '../application/release.ts';
import { cite } from '../fields.ts';
import { isPatch, titleOf } from '../kinds.ts';
import type { Manifest } from '../types.ts';

/** Files often repeat a Namespace word for word. Two objects of one name that differ are a mistake. */
export function withoutRepeats(manifests: Manifest[]): Manifest[] {
  const firsts = new Map<string, Manifest>();
  return manifests.filter((manifest) => {
    if (isPatch(manifest)) return true;
    const { object } = manifest;
    const key = identityOf(object);
    const first = firsts.get(key);
    if (!first) return firsts.set(key, manifest);
    if (isDeepStrictEqual(first.object, object)) return false;
    const where = object.metadata.namespace ? ` in namespace ${object.metadata.namespace}` : '';
    const problem =
      cite(first) === cite(manifest)
        ? 'is built twice, in different ways. Name one overlay'
        : `is also defined, differently, at ${cite(first)}. Name only one of them`;
    throw new InputError(`${cite(manifest)}: ${titleOf(object)}${where} ${problem}.`);
  });
}
