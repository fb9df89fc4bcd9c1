import type { Manifest, Path, Place } from './types.ts';

export const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export const valueAt = (root: unknown, path: Path): unknown =>
  path.reduce((value, key) => (value as Record<string | number, unknown> | null | undefined)?.[key], root);

/** Where a change to the field at `path` belongs. */
export const placeOf = (manifest: Manifest, path: Path = []): Place =>
  manifest.patchedAt?.(path) ?? { file: manifest.file, line: manifest.lineOf(path) };

/** The same place as `file:line`. */
export function cite(manifest: Manifest, path: Path = []): string {
  const { file, line } = placeOf(manifest, path);
  return `${file}:${line}`;
}

/** A path as people write it: `spec.containers[0].name`. */
export const dotted = (path: Path): string =>
  path.map((step, index) => (typeof step === 'number' ? `[${step}]` : `${index > 0 ? '.' : ''}${step}`)).join('');
