import { isDeepStrictEqual } from 'node:util';
import { dotted, isRecord, valueAt } from '../fields.ts';
import type { KubeObject, Path } from '../types.ts';

/** A container is found by its name, since a kustomize patch lists them in an order of its own. */
export type Step = string | { name: string };

/** One difference between two forms of an object. With no `value`, the field is removed. */
export interface Edit {
  path: Step[];
  value?: unknown;
  /** The container at `path` goes to the end of this list, beside its own. */
  moveTo?: string;
}

type Named = { name: string };

const otherList = { containers: 'initContainers', initContainers: 'containers' };

/** What turns one into the other. Any list but the containers is one value. Fields are set before others are removed. */
export function editsBetween(before: unknown, after: unknown, path: Step[] = []): Edit[] {
  if (isDeepStrictEqual(before, after)) return [];
  if (!isRecord(before) || !isRecord(after)) return [{ path, value: after }];
  const namedIn = (holder: Record<string, unknown>, list: string): Named[] =>
    (holder[list] as Named[] | undefined) ?? [];
  return [...new Set([...Object.keys(after), ...Object.keys(before)])].flatMap((key) => {
    if (key !== 'containers' && key !== 'initContainers') return editsBetween(before[key], after[key], [...path, key]);
    return namedIn(after, key).flatMap((container) => {
      const { name } = container;
      const [stayed, moved] = [key, otherList[key]].map((list) =>
        namedIn(before, list).find((each) => each.name === name),
      );
      const move = moved ? [{ path: [...path, otherList[key], { name }], moveTo: key }] : [];
      return [...move, ...editsBetween(stayed ?? moved, container, [...path, key, { name }])];
    });
  });
}

/** The path with each container's place in this object, which is -1 if it has no such container. */
export const indexed = (object: unknown, path: Step[]): Path =>
  path.reduce<Path>((above, step) => {
    if (typeof step === 'string') return [...above, step];
    const list = valueAt(object, above);
    return [...above, Array.isArray(list) ? list.findIndex((item) => valueAt(item, ['name']) === step.name) : -1];
  }, []);

/** A path as people write it: `spec.template.spec.containers[app].lifecycle`. */
export const spelled = (path: Step[]): string =>
  dotted(path.map((step) => (typeof step === 'string' ? step : `[${step.name}]`))).replaceAll('.[', '[');

/** A copy of `holder` with the value at `path`, and with whatever was missing on the way. */
export function withValue(holder: unknown, [step, ...rest]: Step[], value: unknown): unknown {
  if (step === undefined) return value;
  if (typeof step === 'string')
    return { ...(holder as object), [step]: withValue(valueAt(holder, [step]), rest, value) };
  const list = (holder as Named[] | undefined) ?? [];
  const index = list.findIndex(({ name }) => name === step.name);
  const item = withValue(list[index] ?? step, rest, value) as Named;
  return index < 0 ? [...list, item] : list.with(index, item);
}

/** The strategic merge patch that turns one into the other. */
export function patchBetween(before: KubeObject, after: KubeObject): object {
  const { apiVersion, kind, metadata } = after;
  return editsBetween(before, after).reduce<object>(
    (patch, { path, value = null, moveTo }) => {
      if (!moveTo) return withValue(patch, path, value) as object;
      const [list, moved] = [[...path.slice(0, -2), moveTo], path.at(-1)!];
      // A patch puts what it names first, so it names the others too.
      const containers = valueAt(after, indexed(after, list)) as Named[];
      const ordered = containers.reduce<unknown>(
        (each, { name }) => withValue(each, [...list, { name }, 'name'], name),
        patch,
      );
      const added = withValue(ordered, [...list, moved], valueAt(after, indexed(after, [...list, moved])));
      return withValue(added, [...path, '$patch'], 'delete') as object;
    },
    {
      apiVersion,
      kind,
      metadata: { name: metadata.name, ...(metadata.namespace && { namespace: metadata.namespace }) },
    },
  );
}
