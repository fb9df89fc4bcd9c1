import { resolve } from 'node:path';
import { SetupError } from '../../support/errors.ts';
import { valueAt } from '../fields.ts';
import type { Kustomization, Written } from './kustomization.ts';
import { toManifest, unwrapLists } from '../read/objects.ts';
import { render } from './render.ts';
import type { KubeObject, Manifest, Path } from '../types.ts';
import { parseYaml } from '../read/yaml.ts';

/** An object in its base, and then the patches to it. */
type Layers = [Written, ...Written[]];

/** What kustomize builds, each object citing the file that it came from. */
export async function buildKustomization({ folder, file, resources, patches }: Kustomization): Promise<Manifest[]> {
  const output =
    (await render(folder, 'kustomize', ['build', resolve(folder)])) ??
    (await render(folder, 'kubectl', ['kustomize', resolve(folder)]));
  if (output === undefined) {
    throw new SetupError(`${folder} is a kustomize folder, and neither kustomize nor kubectl is on PATH.`);
  }
  const patchesOf = Map.groupBy(patches, ({ value }) => originOf(value, resources));
  return parseYaml(output, `${folder} (rendered)`)
    .flatMap(unwrapLists)
    .map(({ value }) => {
      const origin = originOf(value, resources);
      // Generated and remote objects have no file of their own.
      if (!origin)
        return { ...toManifest({ value, lineOf: () => 1 }, file), builtBy: { file, writerOf: () => undefined } };
      const lineOf = (path: Path): number => origin.lineOf(translate(path, value, origin.value));
      const layers: Layers = [origin, ...(patchesOf.get(origin) ?? [])];
      return {
        ...toManifest({ value, lineOf }, origin.file),
        nameInBase: nameOf(origin.value),
        builtBy: {
          file,
          writerOf(path) {
            const writer = writerOf(path, value, layers);
            return { file: writer.file, object: writer.value as KubeObject };
          },
        },
        patchedAt(path) {
          const writer = writerOf(path, value, layers);
          if (writer === origin) return undefined;
          return { file: writer.file, line: writer.lineOf(translate(path, value, writer.value)) };
        },
      };
    });
}

const nameOf = (object: unknown): string => String(valueAt(object, ['metadata', 'name']));

/** Overlays add prefixes and suffixes, so the origin is the object of that kind with the longest name that fits. */
const originOf = (object: unknown, resources: Written[]): Written | undefined =>
  resources
    .filter(({ value }) => valueAt(value, ['kind']) === valueAt(object, ['kind']))
    .filter(({ value }) => nameOf(object).includes(nameOf(value)))
    .sort((a, b) => nameOf(b.value).length - nameOf(a.value).length)[0];

/** The last layer to set the field. If none does, the first that has its nearest ancestor. */
function writerOf(path: Path, built: unknown, layers: Layers): Written {
  const writes = (part: Path) => (layer: Written) =>
    valueAt(layer.value, translate(part, built, layer.value)) !== undefined;
  // Every patch names the object and its containers, without being their source.
  const writer = typeof path.at(-1) === 'string' ? layers.findLast(writes(path)) : undefined;
  const prefixes = path.map((_, cut) => path.slice(0, path.length - cut));
  return writer ?? prefixes.map((prefix) => layers.find(writes(prefix))).find(Boolean) ?? layers[0];
}

/** The same field in another form of the object. A patch reorders lists, so their items are matched by name. */
function translate([key, ...rest]: Path, from: unknown, to: unknown): Path {
  if (key === undefined) return [];
  const name = typeof key === 'number' ? valueAt(from, [key, 'name']) : undefined;
  const same = name !== undefined && Array.isArray(to) ? to.findIndex((item) => valueAt(item, ['name']) === name) : key;
  return [same, ...translate(rest, valueAt(from, [key]), valueAt(to, [same]))];
}
