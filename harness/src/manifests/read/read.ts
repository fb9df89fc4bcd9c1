import { resolve } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { InputError } from '../../support/errors.ts';
import { cite } from '../fields.ts';
import { readChart, type ChartOptions } from '../render/helm.ts';
import { identityOf } from '../application/release.ts';
import { isPatch, titleOf } from '../kinds.ts';
import { readKustomization, type Kustomization } from '../render/kustomization.ts';
import { buildKustomization } from '../render/kustomize.ts';
import { isToolSettings, looksLikeObject, toManifest, unwrapLists } from './objects.ts';
import { findSources, type Source } from './sources.ts';
import { readStdin, readText, stdinName } from './text.ts';
import type { Manifest } from '../types.ts';
import { parseYaml } from './yaml.ts';

/** A file in a folder that has neither key is not even parsed, so another tool's broken file stops nothing. */
const mentionsObject = /\bapiVersion["']?\s*:|^kind\s*:|"kind"\s*:\s*"[A-Z]/m;

/** Every object in the given files, folders, kustomize folders and Helm charts. `-` is standard input. */
export async function readManifests(
  inputs: string[],
  options: ChartOptions & { exclude?: string[] } = {},
): Promise<Manifest[]> {
  const sources = findSources(inputs, options.exclude);
  if ((options.values?.length || options.set?.length) && !sources.some(({ type }) => type === 'chart')) {
    throw new InputError('--values and --set are for Helm charts, and no input is a folder with a Chart.yaml.');
  }
  const kustomizations = new Map<Source, Kustomization>();
  for (const source of sources) {
    if (source.type === 'kustomize') kustomizations.set(source, await readKustomization(source.path));
  }
  // A base is read through its overlay, and not once more on its own.
  const used = new Set(kustomizations.values().flatMap(({ uses }) => uses));

  async function read(source: Source): Promise<Manifest[]> {
    const { type, path } = source;
    const kustomization = kustomizations.get(source);
    if (used.has(resolve(path)) || kustomization?.isComponent) return [];
    if (kustomization) return buildKustomization(kustomization);
    if (type === 'chart') return readChart(path, options);
    if (type === 'stdin') return parseManifests(await readStdin(), stdinName);
    if (type === 'named') return parseManifests(await readText(path), path);
    return parseManifests(await readText(path, mentionsObject), path, { mayBeOther: true });
  }

  const manifests: Manifest[][] = [];
  for (const source of sources) manifests.push(await read(source));
  if (manifests.every(({ length }) => length === 0)) {
    throw new InputError(
      `No Kubernetes objects in ${inputs.map((input) => (input === '-' ? stdinName : input)).join(', ') || 'the input'}.`,
    );
  }
  return withoutRepeats(manifests.flat());
}

/** The objects in one text. With `mayBeOther`, a text in which nothing looks like an object gives none. */
export function parseManifests(text: string, file: string, { mayBeOther = false } = {}): Manifest[] {
  const documents = parseYaml(text, file)
    .flatMap(unwrapLists)
    .filter((document) => !isToolSettings(document));
  return mayBeOther && !documents.some(looksLikeObject) ? [] : documents.map((document) => toManifest(document, file));
}

/** Files often repeat a Namespace word for word. Two objects of one name that differ are a mistake. */
function withoutRepeats(manifests: Manifest[]): Manifest[] {
  const firsts = new Map<string, Manifest>();
  return manifests.filter((manifest) => {
    if (isPatch(manifest)) return true;
    const { object } = manifest;
    const key = identityOf(object);
    const first = firsts.get(key);
    if (!first) return firsts.set(key, manifest);
    if (isDeepStrictEqual(first.object, object)) return false;
    const problem =
      cite(first) === cite(manifest)
        ? 'is built twice, in different ways. Name one overlay'
        : `is also defined, differently, at ${cite(first)}. Name only one of them`;
    throw new InputError(`${cite(manifest)}: ${titleOf(object)} ${problem}.`);
  });
}
