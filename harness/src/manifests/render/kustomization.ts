import { statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { InputError } from '../../support/errors.ts';
import { valueAt } from '../fields.ts';
import { unwrapLists } from '../read/objects.ts';
import { kustomizationIn } from '../read/sources.ts';
import { readText } from '../read/text.ts';
import { parseYaml, type YamlDocument } from '../read/yaml.ts';

export type Written = YamlDocument & { file: string };

/** A kustomize folder, and the local files that it is built from. */
export interface Kustomization {
  folder: string;
  file: string;
  isComponent: boolean;
  /** The absolute path of every file and folder that it draws on. */
  uses: string[];
  resources: Written[];
  /** In the order that they apply. */
  patches: Written[];
}

export async function readKustomization(folder: string, ancestors: string[] = []): Promise<Kustomization> {
  const file = kustomizationIn(folder)!;
  if (ancestors.includes(resolve(folder))) throw new InputError(`${file}: this kustomization includes itself.`);
  const settings = parseYaml(await readText(file), file)[0]?.value;
  const isComponent = valueAt(settings, ['kind']) === 'Component';
  const whole: Kustomization = { folder, file, isComponent, uses: [], resources: [], patches: [] };

  async function collect(into: Written[], ...keys: string[]): Promise<void> {
    for (const entry of keys.flatMap((key) => valueAt(settings, [key]))) {
      const name = valueAt(entry, ['path']) ?? entry;
      // Inline patches, URLs and mistakes are left to kustomize.
      if (typeof name !== 'string' || /[\n{]/.test(name)) continue;
      const path = join(folder, name);
      whole.uses.push(resolve(path));
      if (kustomizationIn(path)) {
        const base = await readKustomization(path, [...ancestors, resolve(folder)]);
        whole.uses.push(...base.uses);
        whole.resources.push(...base.resources);
        whole.patches.push(...base.patches);
      } else if (statSync(path, { throwIfNoEntry: false })?.isFile()) {
        const documents = parseYaml(await readText(path), path).flatMap(unwrapLists);
        into.push(...documents.map((document) => ({ ...document, file: path })));
      }
    }
  }

  await collect(whole.resources, 'resources', 'bases', 'components');
  await collect(whole.patches, 'patchesStrategicMerge', 'patches', 'patchesJson6902');
  return whole;
}
