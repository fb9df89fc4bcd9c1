import { isRecord } from '../manifests/fields.ts';
import type { Path } from '../manifests/types.ts';
import { InputError } from '../support/errors.ts';

const variable = /(\$?)\$\{(\w+)\}/g;

export const environmentValuesIn = (text: string): string[] =>
  [...text.matchAll(variable)].flatMap(([, escaped, name = '']) => (escaped ? [] : (process.env[name] ?? [])));

/** Replaces `${NAME}` in every string. `$${NAME}` stays as `${NAME}`. */
export function withEnvironment(value: unknown, path: Path, locate: (path: Path) => string): unknown {
  if (Array.isArray(value)) return value.map((item, index) => withEnvironment(item, [...path, index], locate));
  if (isRecord(value))
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [key, withEnvironment(item, [...path, key], locate)]),
    );
  if (typeof value !== 'string') return value;
  return value.replaceAll(variable, (all, escaped: string, name: string) => {
    const found = escaped ? all.slice(1) : process.env[name];
    if (found === undefined) throw new InputError(`${locate(path)}: the environment variable ${name} is not set.`);
    return found;
  });
}
