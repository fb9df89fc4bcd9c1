import { realpathSync, statSync } from 'node:fs';
import { sep } from 'node:path';
import { readKustomization } from '../render/kustomization.ts';
import { findSources } from './sources.ts';

/** Whether a file is there, and is one of `files` or part of what `inputs` name, by whichever path or link. */
export async function isAmongInputs(file: string, inputs: string[], files: string[]): Promise<boolean> {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats) return false;
  const paths = [...files];
  for (const { type, path } of findSources(inputs)) {
    if (type === 'named' || type === 'chart') paths.push(path);
    if (type !== 'kustomize') continue;
    paths.push(path, ...(await readKustomization(path)).uses);
  }
  return paths.some((path) => {
    const other = statSync(path, { throwIfNoEntry: false });
    if (other?.isDirectory()) return realpathSync(file).startsWith(realpathSync(path) + sep);
    return other?.ino === stats.ino && other.dev === stats.dev;
  });
}
