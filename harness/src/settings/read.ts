import { existsSync } from 'node:fs';
import { dotted, isRecord } from '../manifests/fields.ts';
import type { Path } from '../manifests/types.ts';
import { environmentValuesIn, withEnvironment } from '../scenario/environment.ts';
import { parseWith } from '../scenario/parse.ts';
import { settingsFile } from '../scenario/settings-name.ts';
import { InputError } from '../support/errors.ts';
import { besideFile, readLayers, type Layer } from './layers.ts';
import { locateIn, mergeLayers } from './merge.ts';
import { settingsSchema, type ParsedSettings, type WrittenSettings } from './schema.ts';

export interface Settings {
  /** With no defaults filled in, so that flags can be laid over them as over a scenario. */
  written: WrittenSettings;
  parsed: ParsedSettings;
  /** The manifests that they name, each known to exist. */
  manifests(this: void): string[];
}

/**
 * The settings of a file and of all that it extends; with no such file, the defaults. With `only`, other fields are
 * passed over, so that a command needs no environment variable that it has no use for.
 */
export async function readSettings(file = settingsFile, only?: string[]): Promise<Settings> {
  const layers = (existsSync(file) ? await readLayers(file) : []).map((layer) => resolved(layer, only));
  const locate = (path: Path): string => locateIn(layers, path);
  const merged = mergeLayers(layers);
  const parsed = parseWith(settingsSchema, merged, locate);
  const { extends: _, ...written } = merged as WrittenSettings;
  return {
    written: { ...written, secrets: [...parsed.secrets, ...layers.flatMap(({ text }) => environmentValuesIn(text))] },
    parsed,
    manifests: () =>
      parsed.target.manifests.map((path, index) => {
        if (existsSync(path)) return path;
        throw new InputError(`${locate(['target', 'manifests', index])}: there is no file or folder ${path}.`);
      }),
  };
}

const knownFields = [
  ...Object.keys(settingsSchema.shape).filter((name) => name !== 'target'),
  ...Object.keys(settingsSchema.shape.target.unwrap().shape).map((name) => `target.${name}`),
];

const pathFields =
  /^(target\.(manifests|with|values|from|fromValues)(\[\d+\])?|traffic\[\d+\]\.proto|ledger\.write\.proto)$/;

/** The layer with its variables filled in, and its paths taken from its own folder. */
function resolved(layer: Layer, only = knownFields): Layer {
  const isUsed = (path: Path): boolean => only.includes(dotted(path)) || !knownFields.includes(dotted(path));
  function visit(value: unknown, path: Path): unknown {
    if (Array.isArray(value)) return value.map((item, index) => visit(item, [...path, index]));
    if (isRecord(value)) {
      const used = Object.entries(value).filter(([key]) => isUsed([...path, key]));
      return Object.fromEntries(used.map(([key, item]) => [key, visit(item, [...path, key])]));
    }
    const filled = withEnvironment(value, path, (at) => locateIn([layer], at));
    const isPath = typeof filled === 'string' && pathFields.test(dotted(path)) && !/^(git:|$)/.test(filled);
    return isPath ? besideFile(layer.file, filled) : filled;
  }
  return { ...layer, fields: visit(layer.fields, []) as Layer['fields'] };
}
