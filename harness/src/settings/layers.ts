import { realpathSync, statSync } from 'node:fs';
import { dirname, isAbsolute, join } from 'node:path';
import { isRecord } from '../manifests/fields.ts';
import { readText } from '../manifests/read/text.ts';
import { parseYaml } from '../manifests/read/yaml.ts';
import type { Path } from '../manifests/types.ts';
import { InputError } from '../support/errors.ts';

/** One settings file. */
export interface Layer {
  file: string;
  text: string;
  fields: Record<string, unknown>;
  lineOf(this: void, path: Path): number;
}

/** A path that `file` holds, as the working directory finds it. */
export const besideFile = (file: string, path: string): string => (isAbsolute(path) ? path : join(dirname(file), path));

/** A file and all that it extends, the weakest first. */
export async function readLayers(file: string): Promise<Layer[]> {
  const layers: Layer[] = [];
  const seen = new Set<string>();

  async function add(current: string, extenders: string[]): Promise<void> {
    // Of two files that extend one base, the second must not bring back what the first has changed.
    if (seen.has(realpathSync(current))) return;
    seen.add(realpathSync(current));
    const layer = await readLayer(current);
    const chain = [...extenders, current];
    for (const [index, name] of [layer.fields.extends ?? []].flat().entries()) {
      const refusal = (problem: string): InputError =>
        new InputError(`${current}:${layer.lineOf(['extends', index])}: extends: ${problem}.`);
      if (typeof name !== 'string') throw refusal('expected a path, or a list of paths');
      const base = besideFile(current, name);
      if (!statSync(base, { throwIfNoEntry: false })?.isFile()) throw refusal(`there is no file ${base}`);
      if (chain.some((each) => realpathSync(each) === realpathSync(base)))
        throw refusal(`these files extend one another in a circle: ${[...chain, base].join(', ')}`);
      await add(base, chain);
    }
    layers.push(layer);
  }

  await add(file, []);
  return layers;
}

async function readLayer(file: string): Promise<Layer> {
  const text = await readText(file);
  const [{ value, lineOf } = { value: {}, lineOf: () => 1 }, second] = parseYaml(text, file, { strict: true });
  if (second) throw new InputError(`${file}:${second.lineOf([])}: settings are one document, and this is a second.`);
  if (!isRecord(value)) throw new InputError(`${file}:${lineOf([])}: expected a mapping of settings, such as lag: 5s.`);
  return { file, text, fields: value, lineOf };
}
