import { resolve } from 'node:path';
import { InputError } from '../../support/errors.ts';
import { readChart, type ChartOptions } from '../render/helm.ts';
import { readKustomization, type Kustomization } from '../render/kustomization.ts';
import { buildKustomization } from '../render/kustomize.ts';
import type { Manifest } from '../types.ts';
import { parseManifests } from './objects.ts';
import { findSources, type Source } from './sources.ts';
import { readStdin, readText, stdinName } from './text.ts';

export type ReadOptions = ChartOptions & { exclude?: string[] };

/** What one file, chart or overlay holds. */
export interface Part {
  source: Source;
  manifests: Manifest[];
}

/** A file, chart or overlay that was refused. The message begins with the place of the mistake. */
export interface Unreadable {
  file: string;
  message: string;
}

/** A file in a folder that has neither key is not even parsed, so another tool's broken file stops nothing. */
const mentionsObject = /\bapiVersion["']?\s*:|^kind\s*:|"kind"\s*:\s*"[A-Z]/m;

/** Reads each file, chart and overlay by itself, and goes on past one that is refused. */
export async function readApart(
  inputs: string[],
  options: ReadOptions,
): Promise<{ parts: Part[]; unreadable: Unreadable[] }> {
  const sources = findSources(inputs, options.exclude);
  if ((options.values?.length || options.set?.length) && !sources.some(({ type }) => type === 'chart')) {
    throw new InputError('--values and --set are for Helm charts, and no input is a folder with a Chart.yaml.');
  }
  const unreadable: Unreadable[] = [];
  async function attempt<T>({ type, path }: Source, read: () => Promise<T>): Promise<T | undefined> {
    try {
      return await read();
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      unreadable.push({ file: type === 'stdin' ? stdinName : path, message: error.message });
      return undefined;
    }
  }

  const kustomizations: [Source, Kustomization][] = [];
  for (const source of sources.filter(({ type }) => type === 'kustomize')) {
    const kustomization = await attempt(source, () => readKustomization(source.path));
    if (kustomization && !kustomization.isComponent) kustomizations.push([source, kustomization]);
  }
  // A base is read through its overlays, and on its own only if none of them builds. An overlay uses more, so it comes first.
  const used = new Set<string>();
  const read = new Map<Source, Manifest[] | undefined>();
  for (const [source, kustomization] of kustomizations.toSorted(([, a], [, b]) => b.uses.length - a.uses.length)) {
    if (used.has(resolve(source.path))) continue;
    read.set(source, await attempt(source, () => buildKustomization(kustomization)));
    if (read.get(source)) for (const path of kustomization.uses) used.add(path);
  }
  for (const source of sources) {
    if (source.type !== 'kustomize' && !used.has(resolve(source.path)))
      read.set(source, await attempt(source, () => readSource(source, options)));
  }
  const parts = sources.map((source) => ({ source, manifests: read.get(source) ?? [] }));
  if (unreadable.length === 0 && parts.every(({ manifests }) => manifests.length === 0)) {
    throw new InputError(
      `No Kubernetes objects in ${inputs.map((input) => (input === '-' ? stdinName : input)).join(', ') || 'the input'}.`,
    );
  }
  return { parts, unreadable };
}

async function readSource({ type, path }: Source, options: ChartOptions): Promise<Manifest[]> {
  if (type === 'chart') return readChart(path, options);
  if (type === 'stdin') return parseManifests(await readStdin(), stdinName);
  if (type === 'named') return parseManifests(await readText(path), path);
  return parseManifests(await readText(path, mentionsObject), path, { mayBeOther: true });
}
