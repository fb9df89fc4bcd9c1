import { hash } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import type { Workload } from '../../manifests/types.ts';

// Which fields of a live workload no502 has set, and how to take back those alone.

export type Spec = Workload['spec'];
type Fields = Record<string, unknown>;

export interface FieldEdit {
  /** From the workload's spec. A container is found by its name. */
  path: string[];
  before?: unknown;
  /** In place of a `before` that may hold a secret: its digest. */
  withheld?: string;
  /** Digests of the values that no502 may have left there. A write whose reply was lost may or may not have landed. */
  ours: string[];
}

export const restartStamp = 'kubectl.kubernetes.io/restartedAt';

/** Short, so that it tells little of the value. The API server always writes an object's keys in one order. */
export const digest = (value: unknown): string => hash('sha256', JSON.stringify(value ?? null)).slice(0, 8);

function childOf(parent: unknown, key: string): unknown {
  if (Array.isArray(parent)) return (parent as Fields[]).find(({ name }) => name === key);
  return (parent as Fields | undefined)?.[key];
}

export const fieldAt = (spec: unknown, path: string[]): unknown => path.reduce(childOf, spec);

const keysOf = (value: unknown): string[] =>
  Array.isArray(value) ? (value as Fields[]).map(({ name }) => String(name)) : Object.keys(value ?? {});

/** What is looked into. Anything else, such as a probe or a strategy, is valid only as a whole, and is one field. */
const opened = /^(template( metadata( labels| annotations)?| spec( (containers|initContainers)( \S+)?)?)?)?$/;

function differences(before: unknown, after: unknown, path: string[] = []): string[][] {
  if (isDeepStrictEqual(before, after)) return [];
  const isList = Array.isArray(before) || Array.isArray(after);
  if (!opened.test(path.join(' ')) || (isList && !isDeepStrictEqual(keysOf(before), keysOf(after)))) return [path];
  return [...new Set([...keysOf(before), ...keysOf(after)])].flatMap((key) =>
    differences(childOf(before, key), childOf(after, key), [...path, key]),
  );
}

/** The fields in which any of no502's own `specs` differs from the original. */
export function editsBetween(original: Spec, specs: Spec[]): FieldEdit[] {
  const paths = new Map(specs.flatMap((spec) => differences(original, spec)).map((path) => [path.join(' '), path]));
  return [...paths.values()].map((path) => ({
    path,
    before: fieldAt(original, path),
    ours: specs.map((spec) => digest(fieldAt(spec, path))),
  }));
}

const holdNoSecret = new Set([
  'replicas',
  'minReadySeconds',
  'strategy',
  'updateStrategy',
  'terminationGracePeriodSeconds',
  'image',
  restartStamp,
]);

/** The edit as it may be stored: without an old `env`, command, hook or probe. */
export const storable = ({ before, ...edit }: FieldEdit): FieldEdit =>
  before === undefined || holdNoSecret.has(edit.path.at(-1) ?? '')
    ? { ...edit, before }
    : { ...edit, withheld: digest(before) };

/** The edits whose field still holds a value of no502's. */
export const stillOurs = (spec: Spec, edits: FieldEdit[]): FieldEdit[] =>
  edits.filter(({ path, ours, before, withheld = digest(before) }) => {
    const now = digest(fieldAt(spec, path));
    return ours.includes(now) && now !== withheld;
  });

export function withoutEdits(spec: Spec, edits: FieldEdit[]): Spec {
  const copy = structuredClone(spec);
  for (const { path, before } of edits) {
    const parent = fieldAt(copy, path.slice(0, -1)) as Fields | undefined;
    if (parent) parent[path.at(-1)!] = before;
  }
  return copy;
}
