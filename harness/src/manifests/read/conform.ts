import { isRecord } from '../fields.ts';
import type { Path } from '../types.ts';

/** What envsubst, make, Flux or a template engine would have filled in. */
const placeholder = /\$[{(]?\w|\{\{/;

const leaves = {
  'a name': (value: unknown) => typeof value === 'string' && !placeholder.test(value),
  text: (value: unknown) => typeof value === 'string',
  'true or false': (value: unknown) => typeof value === 'boolean',
  'a whole number, 0 or more': (value: unknown) => Number.isSafeInteger(value) && Number(value) >= 0,
  'a whole number or a percentage': (value: unknown) =>
    typeof value === 'string' ? /^\d+%$/.test(value) : Number.isSafeInteger(value) && Number(value) >= 0,
  'a port number': (value: unknown) => Number.isInteger(value) && Number(value) >= 0 && Number(value) < 65_536,
  'a port number or name': (value: unknown) =>
    typeof value === 'string'
      ? !/^\d+$/.test(value)
      : Number.isInteger(value) && Number(value) >= 0 && Number(value) < 65_536,
};

/** What a value must be. In a mapping, `name!` is required, `*` stands for every key, and other keys are let be. */
export type Shape = keyof typeof leaves | [Shape] | { [key: string]: Shape };

export interface Mismatch {
  path: Path;
  problem: string;
}

/** The first place where a value departs from its shape. Drops the shape's null fields, which mean "absent". */
export function conform(value: unknown, shape: Shape, path: Path = []): Mismatch | undefined {
  if (typeof shape === 'string') return leaves[shape](value) ? undefined : wrong(value, shape, path);
  if (Array.isArray(shape)) {
    if (!Array.isArray(value)) return wrong(value, 'a list', path);
    for (const [index, item] of value.entries()) {
      const mismatch = conform(item, shape[0], [...path, index]);
      if (mismatch) return mismatch;
    }
    return undefined;
  }
  if (!isRecord(value)) return wrong(value, 'a mapping', path);
  const every = shape['*'];
  for (const field of Object.keys(every ? value : shape)) {
    const required = !every && field.endsWith('!');
    const key = required ? field.slice(0, -1) : field;
    const child = value[key];
    if (required && (child ?? '') === '') return { path: [...path, key], problem: 'is missing' };
    if (child === null && !every) delete value[key];
    if (child === null || child === undefined) continue;
    const mismatch = conform(child, every ?? shape[field] ?? {}, [...path, key]);
    if (mismatch) return mismatch;
  }
  return undefined;
}

/** Says what kind of value it is, and never the value: it may be a Secret's. */
function wrong(value: unknown, wanted: string, path: Path): Mismatch {
  if (typeof value === 'string' && placeholder.test(value))
    return { path, problem: 'holds a placeholder, so this is an unrendered template. Render it, and pipe it to "-"' };
  let hint = '';
  if (/^(text|a name)$/.test(wanted) && typeof value !== 'object')
    hint = `, and YAML reads it as a ${typeof value}: put it in quotes`;
  else if (typeof value === 'string' && /^\d+$/.test(value) && wanted.includes('number')) hint = ': remove the quotes';
  return { path, problem: `must be ${wanted}${hint}` };
}
