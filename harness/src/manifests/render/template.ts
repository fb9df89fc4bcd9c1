import { valueAt } from '../fields.ts';
import type { Path } from '../types.ts';

interface Entry {
  line: number;
  indent: number;
  /** `-` for an item of a list. */
  key: string;
  rest: string;
}

/**
 * The line of a Helm template that writes the field at `path` of a rendered object, or its nearest ancestor. A template
 * is not YAML, so this follows its keys and their indentation, and passes over its actions.
 */
export function templateLine(template: string[], object: unknown, path: Path): number {
  let block = documentOf(template, object);
  let line = block[0]?.line ?? 1;
  for (const [depth, key] of path.entries()) {
    const indent = Math.min(...block.map((entry) => entry.indent));
    const matches = block.filter(
      (entry) => entry.indent === indent && entry.key === (typeof key === 'number' ? '-' : key),
    );
    const name = typeof key === 'number' ? valueAt(object, [...path.slice(0, depth + 1), 'name']) : undefined;
    const match =
      matches.find((item) => under(item, block).some((entry) => entry.key === 'name' && entry.rest === name)) ??
      matches[typeof key === 'number' ? Math.min(key, matches.length - 1) : 0];
    if (!match) break;
    line = match.line;
    block = under(match, block);
  }
  return line;
}

function documentOf(template: string[], object: unknown): Entry[] {
  let current: Entry[] = [];
  const documents = [current];
  for (const [index, text] of template.entries()) {
    if (text.startsWith('---')) documents.push((current = []));
    else current.push(...entriesOf(text, index + 1));
  }
  const score = (entries: Entry[]): number =>
    (entries.some(({ key, indent, rest }) => key === 'kind' && indent === 0 && rest === valueAt(object, ['kind']))
      ? 2
      : 0) + (entries.find(({ key }) => key === 'name')?.rest === valueAt(object, ['metadata', 'name']) ? 1 : 0);
  return documents.filter((entries) => entries.length > 0).sort((a, b) => score(b) - score(a))[0] ?? [];
}

function entriesOf(text: string, line: number): Entry[] {
  const [, spaces = '', dash = '', key, rest = ''] = /^( *)(- +)?(?:"?([\w./-]+)"?:(?:\s+(.*))?$)?/.exec(text) ?? [];
  // A dash counts as half a column further in, since a list may sit at the indentation of its key.
  const item = { line, indent: spaces.length + 0.5, key: '-', rest: '' };
  const field = key && { line, indent: spaces.length + dash.length, key, rest: rest.trim().replaceAll('"', '') };
  return [...(dash ? [item] : []), ...(field ? [field] : [])];
}

function under(parent: Entry, block: Entry[]): Entry[] {
  const after = block.slice(block.indexOf(parent) + 1);
  const end = after.findIndex(({ indent }) => indent <= parent.indent);
  return end < 0 ? after : after.slice(0, end);
}
