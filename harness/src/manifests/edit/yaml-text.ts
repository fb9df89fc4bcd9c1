import { isCollection, isMap, isNode, isPair, isScalar, isSeq, stringify } from 'yaml';
import type { Node, Pair, Range, YAMLMap, YAMLSeq } from 'yaml';
import { flowValue } from '../../support/flow-yaml.ts';

// Splices in the text of a YAML or JSON file. All that lies outside the nodes that they name stays as it is.

export type Collection = YAMLMap<Node, Node | null> | YAMLSeq<Node>;
export type Item = Pair<Node, Node | null> | Node;

const splice = (text: string, from: number, to: number, insert = ''): string =>
  text.slice(0, from) + insert.replaceAll(/\r?\n/g, text.includes('\r\n') ? '\r\n' : '\n') + text.slice(to);

/** Only a node that was made in code has no range, and these were all parsed. */
const rangeOf = (node: Node): Range => node.range!;

const startOf = (item: Item): number => rangeOf(isPair(item) ? item.key : item)[0];

/** The end of its last value, before any comment or line break. */
function endOf(item: Item, text: string): number {
  const node = isPair(item) ? (item.value ?? item.key) : item;
  if (isCollection(node) && !node.flow) return endOf(node.items.at(-1) as Item, text);
  return text.slice(0, rangeOf(node)[1]).trimEnd().length;
}

const lineStart = (text: string, offset: number): number => text.lastIndexOf('\n', offset - 1) + 1;
const lineEnd = (text: string, offset: number): number => offset + text.slice(offset).search(/\r?\n|$(?![^])/);
const columnOf = (text: string, offset: number): number =>
  text.slice(lineStart(text, offset), offset).replace('\uFEFF', '').length;
const indented = (lines: string, column: number): string => lines.replaceAll(/^(?=.)/gm, ' '.repeat(column));
const isJson = (text: string): boolean => /^\s*[{[]\s*["{]/.test(text);

/** In the file's own style: its indentation, and whether a list sits under its key or beside it. */
function block(text: string, value: unknown): string {
  const indent = /^[a-z]\w*:\r?\n( +)\w/m.exec(text)?.[1]?.length ?? 2;
  const indentSeq = !/^( *)\w+:\r?\n\1- /m.test(text);
  return stringify(value, {
    indent,
    indentSeq,
    lineWidth: 0,
    version: '1.1',
    directives: false,
    aliasDuplicateObjects: false,
  }).trimEnd();
}

const inline = (text: string, value: unknown): string => (isJson(text) ? JSON.stringify(value) : flowValue(value));

/** Adds a field, given as an object with one key, or else an item of a list. */
export function append(text: string, collection: Collection, added: unknown): string {
  const last = collection.items.at(-1) as Item | undefined;
  const value = isMap(collection) ? added : [added];
  if (last && !collection.flow) {
    const at = lineEnd(text, endOf(last, text));
    return splice(text, at, at, `\n${indented(block(text, value), columnOf(text, startOf(collection)))}`);
  }
  const written = inline(text, value).slice(1, -1).trim();
  if (!last) return splice(text, startOf(collection) + 1, startOf(collection) + 1, written);
  const hasOwnLine = lineStart(text, startOf(last)) > startOf(collection);
  const gap = hasOwnLine ? `\n${text.slice(lineStart(text, startOf(last)), startOf(last)).replace(/\S.*/, '')}` : ' ';
  return splice(text, endOf(last, text), endOf(last, text), `,${gap}${written}`);
}

export function replace(text: string, collection: Collection, item: Item, value: unknown): string {
  const node = isPair(item) ? item.value : item;
  // A list keeps the layout and the comments of the items that stay.
  if (isSeq<Node>(node) && Array.isArray(value) && value.length === node.items.length) {
    return node.items.reduceRight(
      (edited, each, index) =>
        isScalar(each) && each.value === value[index] ? edited : replace(edited, node, each, value[index]),
      text,
    );
  }
  const isBlockScalar = isScalar(node) && node.type?.startsWith('BLOCK');
  const isEmpty = !isNode(node) || startOf(node) === rangeOf(node)[1];
  const staysInline = collection.flow || (isCollection(node) ? node.flow : typeof value !== 'object' && !isBlockScalar);
  if (staysInline && !isEmpty) return splice(text, startOf(node), endOf(node, text), inline(text, value));
  const column = columnOf(text, startOf(collection));
  const written = isPair(item) ? { [String(item.key)]: value } : [value];
  const whole = collection.flow
    ? inline(text, written).slice(1, -1).trim()
    : indented(block(text, written), column).trimStart();
  return splice(text, startOf(item), endOf(item, text), isPair(item) || collection.flow ? whole : whole.slice(2));
}

/** The collection must have another item. */
export function remove(text: string, collection: Collection, item: Item): string {
  const items = collection.items as Item[];
  const [previous, next] = [items[items.indexOf(item) - 1], items[items.indexOf(item) + 1]];
  if (collection.flow && previous) return splice(text, endOf(previous, text), endOf(item, text));
  // The first field of a list's item shares its line with the dash.
  const followsDash = isPair(item) && text.slice(lineStart(text, startOf(item)), startOf(item)).trim() !== '';
  if (next && (collection.flow || followsDash)) return splice(text, startOf(item), startOf(next));
  const [from, to] = linesOf(text, collection, item);
  const lineBreak = text.includes('\r\n') ? 2 : 1;
  return from === 0 ? text.slice(to + lineBreak) : splice(text, from - lineBreak, to);
}

/** The lines of an item in block style. In a list, the comments just above it are its own. */
function linesOf(text: string, collection: Collection, item: Item): [number, number] {
  let from = lineStart(text, isSeq(collection) ? text.lastIndexOf('-', startOf(item) - 1) : startOf(item));
  while (isSeq(collection) && /^\s*#/.test(text.slice(lineStart(text, from - 1), from)))
    from = lineStart(text, from - 1);
  return [from, lineEnd(text, endOf(item, text))];
}

/** Copies an item of a block list, with its comments, to the end of another block list, or of a new one in `holder`. */
export function copyItem(
  text: string,
  from: YAMLSeq<Node>,
  item: Node,
  to: YAMLSeq<Node> | { holder: Collection; key: string },
): string {
  const lines = text.slice(...linesOf(text, from, item));
  const column = columnOf(text, startOf(from));
  const target = isSeq(to) ? to : to.holder;
  const at = lineEnd(text, endOf(target.items.at(-1) as Item, text));
  const toColumn = columnOf(text, startOf(target));
  const moved = isSeq(to)
    ? indented(lines.replaceAll(new RegExp(`^ {0,${column}}`, 'gm'), ''), toColumn)
    : `${' '.repeat(toColumn)}${to.key}:\n${lines}`;
  return splice(text, at, at, `\n${moved}`);
}
