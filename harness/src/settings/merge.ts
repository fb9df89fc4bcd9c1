import { dotted, isRecord, valueAt } from '../manifests/fields.ts';
import type { Path } from '../manifests/types.ts';
import type { Layer } from './layers.ts';

/** A project adds to these lists of its company's. Any other list replaces the one that it extends. */
const addsUp = (path: Path): boolean => ['policy.waivers', 'target.exclude', 'secrets'].includes(dotted(path));

function merge(weaker: unknown, stronger: unknown, path: Path): unknown {
  if (Array.isArray(weaker) && Array.isArray(stronger) && addsUp(path)) return [...stronger, ...weaker];
  if (!isRecord(weaker) || !isRecord(stronger)) return stronger;
  const merged = Object.entries(stronger).map(([key, value]) => [key, merge(weaker[key], value, [...path, key])]);
  return { ...weaker, ...Object.fromEntries(merged) };
}

export const mergeLayers = (layers: Layer[]): unknown =>
  layers.reduce<unknown>((merged, { fields }) => merge(merged, fields, []), {});

/** Where a field of the merged settings was written, as `file:line: field`. */
export function locateIn(layers: Layer[], path: Path): string {
  const cite = ({ file, lineOf }: Layer, own: Path): string => `${file}:${lineOf(own)}: ${dotted(own) || 'settings'}`;
  const strongestFirst = layers.toReversed();
  const step = path.findIndex((key) => typeof key === 'number');
  const listPath = path.slice(0, Math.max(step, 0));
  let index = Number(path[step]);
  for (const layer of strongestFirst) {
    const list = valueAt(layer.fields, listPath);
    if (!Array.isArray(list)) continue;
    if (index < list.length) return cite(layer, path.with(step, index));
    index -= list.length;
  }
  // A field that is missing is cited at the nearest one that is there.
  for (let length = path.length; length >= 0; length--) {
    const writer = strongestFirst.find(({ fields }) => valueAt(fields, path.slice(0, length)) !== undefined);
    if (writer) return cite(writer, path);
  }
  return dotted(path);
}
