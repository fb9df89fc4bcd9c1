import {
  isCollection,
  isMap,
  isPair,
  isSeq,
  parseAllDocuments,
  stringify,
  visit,
  type Document,
  type Node,
} from 'yaml';
import { valueAt } from '../fields.ts';
import type { KubeObject } from '../types.ts';
import { withValue, type Edit, type Step } from './edits.ts';
import { append, copyItem, remove, replace, type Collection, type Item } from './yaml-text.ts';

/** An object in a file, or with none the file's first document. */
export type Identity = Pick<KubeObject, 'kind' | 'metadata'> | undefined;

/** The text with one edit made, and with its comments and layout kept. It is unchanged if the object is not in it. */
export function editYaml(text: string, identity: Identity, edit: Edit): string {
  const found = follow(text, identity, edit.path);
  // A file of values may be empty, or hold only comments.
  if (!found && !identity && edit.value !== undefined)
    return text.replace(/(?<=[^\n])$/, '\n') + stringify(withValue({}, edit.path, edit.value));
  if (!found) return text;
  const { collection, item, rest, document } = found;
  const [step, ...below] = rest;
  if (edit.moveTo) return item && below.length === 0 ? moveItem(text, identity, found, edit.path, edit.moveTo) : text;
  if (!item && edit.value === undefined) return text;
  if (item && below.length === 0 && edit.value === undefined) {
    if (collection.items.length > 1) return remove(text, collection, item);
    return editYaml(text, identity, { path: edit.path.slice(0, -1), value: isMap(collection) ? {} : undefined });
  }
  // An alias or a merge key may supply the fields beside the edited one, and these are then written out.
  const edited = JSON.parse(JSON.stringify(withValue(collection.toJS(document), rest, edit.value))) as unknown;
  const value =
    typeof step === 'string'
      ? valueAt(edited, [step])
      : (edited as { name: string }[]).find(({ name }) => name === step?.name);
  if (item) return replace(text, collection, item, value);
  return append(text, collection, typeof step === 'string' ? { [step]: value } : value);
}

/** The text with an item at the end of the list under `key`, in its first document. */
export function appendToList(text: string, key: string, item: unknown): string {
  const pair = follow(text, undefined, [key])?.item;
  const list = isPair(pair) && pair.value;
  return isSeq<Node>(list) ? append(text, list, item) : editYaml(text, undefined, { path: [key], value: [item] });
}

function moveItem(text: string, identity: Identity, found: Found, path: Step[], moveTo: string): string {
  const { collection: from, item, document } = found;
  const target = [...path.slice(0, -2), moveTo];
  const { collection: holder, item: pair } = follow(text, identity, target) ?? found;
  const to = isPair(pair) ? pair.value : undefined;
  const copied =
    isSeq<Node>(from) && !from.flow && (to === undefined || (isSeq<Node>(to) && !to.flow))
      ? copyItem(text, from, item as Node, (to as typeof from | undefined) ?? { holder, key: moveTo })
      : editYaml(text, identity, { path: [...target, ...path.slice(-1)], value: (item as Node).toJS(document) });
  return editYaml(copied, identity, { path });
}

interface Found {
  document: Document;
  /** The deepest collection on the path that is written out. */
  collection: Collection;
  /** The steps from there, and what it has for the first of them. */
  rest: Step[];
  item: Item | undefined;
}

function follow(text: string, identity: Identity, path: Step[]): Found | undefined {
  for (const document of parseAllDocuments(text, { merge: true, uniqueKeys: false })) {
    let collection = identity ? objectIn(document, identity) : (document.contents as Collection | null);
    if (!isCollection(collection)) continue;
    for (const [depth, step] of path.entries()) {
      const item = itemOf(collection, step);
      const child: unknown = isPair(item) ? item.value : item;
      if (!isCollection(child) || depth === path.length - 1)
        return { document, collection, rest: path.slice(depth), item };
      collection = child as Collection;
    }
  }
  return undefined;
}

const itemOf = (collection: Collection, step: Step): Item | undefined =>
  isMap(collection)
    ? collection.items.findLast(({ key }) => String(key) === step)
    : collection.items.find((item) => isMap(item) && typeof step !== 'string' && item.get('name') === step.name);

/** It may be an item of a List. */
function objectIn(
  document: Document,
  { kind, metadata: { name, namespace } }: NonNullable<Identity>,
): Collection | undefined {
  let found: Collection | undefined;
  visit(document, {
    Map(_, map) {
      if (map.get('kind') !== kind || !map.has('metadata')) return undefined;
      const { metadata } = map.toJS(document) as KubeObject;
      if (metadata.name !== name || (metadata.namespace || undefined) !== (namespace || undefined)) return visit.SKIP;
      found = map as Collection;
      return visit.BREAK;
    },
  });
  return found;
}
