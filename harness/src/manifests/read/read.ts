import { InputError } from '../../support/errors.ts';
import type { Manifest } from '../types.ts';
import { readApart, type ReadOptions } from './apart.ts';
import { withoutRepeats } from './repeats.ts';

export { parseManifests } from './objects.ts';

/** Every object in the given files, folders, kustomize folders and Helm charts, as one set. `-` is standard input. */
export async function readManifests(inputs: string[], options: ReadOptions = {}): Promise<Manifest[]> {
  const { parts, unreadable } = await readApart(inputs, options);
  if (unreadable[0]) throw new InputError(unreadable[0].message);
  return withoutRepeats(parts.flatMap(({ manifests }) => manifests));
}
