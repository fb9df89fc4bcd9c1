import { existsSync, readFileSync } from 'node:fs';
import { mkdtempDisposable, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../support/errors.ts';
import { isRecord, valueAt } from '../fields.ts';
import { parseYaml } from '../read/yaml.ts';
import { readChart, type ChartOptions } from '../render/helm.ts';
import type { KubeObject } from '../types.ts';
import { editsBetween, indexed, withValue, type Edit, type Step } from './edits.ts';
import { isSameObject, type Revision } from './revision.ts';

/** A value of a chart. Null takes away one of the chart's defaults. */
export interface ChartValue {
  path: string[];
  value: unknown;
}

/** Each try renders the chart. */
const mostTries = 60;

/** The values that make a chart render a revision, and the edits that no value makes. */
export async function findValues(
  revision: Revision,
  options: ChartOptions,
): Promise<{ values: ChartValue[]; missing: Edit[] }> {
  const { manifest, after } = revision;
  await using folder = await mkdtempDisposable(join(tmpdir(), 'no502-'));
  const file = join(folder.path, 'values.json');
  async function editsLeftBy(values: ChartValue[]): Promise<Edit[] | undefined> {
    await writeFile(file, JSON.stringify(asValuesFile(values)));
    // --set outranks every file.
    const set = options.set?.filter((given) => !values.some(({ path }) => given.startsWith(`${path.join('.')}=`)));
    const rendered = await readChart(manifest.chart!, {
      ...options,
      set,
      values: [...(options.values ?? []), file],
    }).catch((error: unknown) => (error instanceof InputError ? [] : Promise.reject(error as Error)));
    const object = rendered.find((each) => isSameObject(each.object, after))?.object;
    return object && editsBetween(object, after).filter(({ path }) => !path.includes('metadata'));
  }

  const keys = keysOf(revision);
  let [values, left]: [ChartValue[], Edit[]] = [[], revision.edits];
  for (const edit of revision.edits) {
    for (const candidate of candidatesFor(edit, revision, keys).slice(0, mostTries)) {
      if (!includes(left, edit)) break;
      const tried = await editsLeftBy([...values, ...candidate]);
      if (tried && !includes(tried, edit) && tried.every((each) => includes(left, each)))
        [values, left] = [[...values, ...candidate], tried];
    }
  }
  return { values, missing: left };
}

export const asValuesFile = (values: ChartValue[]): Record<string, unknown> =>
  values.reduce<unknown>((file, { path, value }) => withValue(file, path, value), {}) as Record<string, unknown>;

const includes = (edits: Edit[], edit: Edit): boolean => edits.some(({ path }) => isDeepStrictEqual(path, edit.path));

/** The values that the object's template reads, and those that the chart has defaults for. */
function keysOf({ manifest: { file, chart } }: Revision): string[][] {
  const read = (path: string): string => (existsSync(path) ? readFileSync(path, 'utf8') : '');
  // A subchart's values lie under its name.
  const prefix = [...file.slice(chart!.length).matchAll(/\bcharts[/\\]([^/\\]+)/g)].map(([, name = '']) => name);
  const used = [...read(file).matchAll(/\.Values\.([\w.]+)/g)].map(([, key = '']) => [...prefix, ...key.split('.')]);
  const within = (value: unknown, path: string[]): string[][] =>
    isRecord(value)
      ? Object.entries(value).flatMap(([key, child]) => [[...path, key], ...within(child, [...path, key])])
      : [];
  const defaults = join(chart!, 'values.yaml');
  const all = [...used, ...within(parseYaml(read(defaults), defaults)[0]?.value, [])];
  return [...new Map(all.map((key) => [key.join('.'), key])).values()];
}

const wordsOf = (steps: Step[]): string[] =>
  steps
    .flatMap((step) => (typeof step === 'string' ? step : step.name).split(/(?=[A-Z])|[-_]/))
    .map((word) => word.toLowerCase().replace(/s$/, ''))
    .filter((word) => !/^(spec|template|container|second)$/.test(word));

/** Each key that shares a word with the edit, the closest first, set to each part of the object that it may stand for. */
function candidatesFor(edit: Edit, { manifest, after }: Revision, keys: string[][]): ChartValue[][] {
  if (edit.moveTo) return [];
  const words = new Set([...wordsOf(edit.path), ...wordsOf(JSON.stringify(edit.value ?? '').match(/\w+/g) ?? [])]);
  const likeness = (key: string[]): number => {
    const own = wordsOf(key);
    const shared = own.filter((word) => words.has(word)).length;
    return wordsOf(key.slice(-1)).some((word) => words.has(word)) ? shared * 2 - own.length / 4 : -Infinity;
  };
  const numbers = [...new Set(JSON.stringify(edit.value ?? '').match(/\d+/g))].map(Number);
  return keys
    .filter((key) => likeness(key) > -Infinity)
    .toSorted((one, other) => likeness(other) - likeness(one))
    .flatMap((key) => [
      ...partsAbove(edit.path).map((part) => partAsValues(manifest.object, after, part, key)),
      ...(typeof edit.value === 'object' ? numbers.slice(0, 2).map((value) => [{ path: key, value }]) : []),
    ]);
}

/** A value may hold the edited field, or a whole `lifecycle` or `strategy` above it. */
const partsAbove = (path: Step[]): Step[][] =>
  path
    .map((_, cut) => path.slice(0, path.length - cut))
    .filter((part) =>
      part.slice(-1).every((step) => typeof step === 'string' && !/^(spec|template|(initC|c)ontainers)$/.test(step)),
    );

/** Helm merges a value into the chart's default, so only the differences are given. */
function partAsValues(before: KubeObject, after: KubeObject, part: Step[], key: string[]): ChartValue[] {
  const [from, to] = [before, after].map((object) => valueAt(object, indexed(object, part)));
  return editsBetween(from, to).map(({ path, value = null }) => ({ path: [...key, ...(path as string[])], value }));
}
