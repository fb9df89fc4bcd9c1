import { parseEvents, YAMLException, type Event } from 'js-yaml';
import { InputError } from '../../support/errors.ts';
import { formatCount } from '../../support/text.ts';
import { limits, megabyte } from './limits.ts';
import { explainSyntax } from './syntax.ts';
import { buildTrees, type Tree } from './tree.ts';
import type { Path } from '../types.ts';

export interface YamlDocument {
  value: unknown;
  /** The line of the field at `path`, or of its nearest ancestor that is written. */
  lineOf(this: void, path: Path): number;
}

// Before a `---` that follows no directive, and between JSON objects as jq prints them.
const yamlBoundary = /(?<=\n)(?=---\s)(?<!^%.*\n)/m;
const jsonBoundary = /(?<=\}\n)(?=\{)/;

/**
 * The documents of a YAML or JSON text that are not empty, as kubectl reads them. `strict` is for no502's own files:
 * it reads scalars as YAML 1.2 does, and refuses a key that is written twice.
 */
export function parseYaml(text: string, file: string, { strict = false } = {}): YamlDocument[] {
  refuseDense(text, file);
  const reading = { strict, aliasAllowance: limits.aliasMegabytes * megabyte, reparseAllowance: 8 * megabyte };
  const chunks = text
    .replaceAll(/\r\n?/g, '\n')
    .split(yamlBoundary)
    .flatMap((chunk) => (/^\s*\{\s*"/.test(chunk) ? chunk.split(jsonBoundary) : chunk));
  let nextLine = 1;
  return chunks.flatMap((chunk) => {
    const firstLine = nextLine;
    nextLine += lineStarts(chunk).length - 1;
    try {
      const { source, events } = parseLeniently(chunk, reading);
      const starts = lineStarts(source);
      return buildTrees(source, events, reading)
        .filter((tree) => tree.value !== null)
        .map((tree) => ({
          value: tree.value,
          lineOf: (path: Path) => firstLine + lineIndex(starts, nearest(tree, path).offset),
        }));
    } catch (error) {
      if (!(error instanceof YAMLException)) throw error;
      throw new InputError(explainSyntax(error, chunk, file, firstLine));
    }
  });
}

/** An entry can take two bytes to write and a kilobyte to hold. Each begins at one of these marks, so they are counted first. */
function refuseDense(text: string, file: string): void {
  const marks = text.matchAll(/\r\n?|[\n,[{]|[-?:][ \t](?=[-?:][ \t])/g);
  if (text.length > limits.entries && !marks.drop(limits.entries).next().done)
    throw new InputError(`${file} has more than ${formatCount(limits.entries)} lines and entries. Split it.`);
}

/**
 * kubectl takes the later lines of a quoted string or a `[…]` at any indentation, and people put the closing bracket
 * under the key. YAML forbids that. Indentation means nothing there, so such a line is indented and read again.
 */
function parseLeniently(chunk: string, reading: { reparseAllowance: number }): { source: string; events: Event[] } {
  let firstError: YAMLException | undefined;
  for (let source = chunk; ; reading.reparseAllowance -= source.length) {
    try {
      return { source, events: parseEvents(source, { maxDepth: limits.depth + 2 }) };
    } catch (error) {
      if (!(error instanceof YAMLException) || !error.mark) throw error;
      // After a quote or a bracket that is never closed, the first complaint is the one nearest to it.
      firstError ??= error;
      if (error.reason !== 'deficient indentation' || reading.reparseAllowance < 0) throw firstError;
      const lineStart = error.mark.position - error.mark.column;
      source = source.slice(0, lineStart) + ' '.repeat(64) + source.slice(lineStart);
    }
  }
}

function nearest(tree: Tree, [key, ...rest]: Path): Tree {
  const child = key === undefined ? undefined : tree.children?.get(key);
  return child ? nearest(child, rest) : tree;
}

function lineStarts(text: string): number[] {
  const starts = [0];
  for (let end = text.indexOf('\n'); end >= 0; end = text.indexOf('\n', end + 1)) starts.push(end + 1);
  return starts;
}

function lineIndex(starts: number[], offset: number): number {
  let [low, high] = [0, starts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((starts[middle] ?? Infinity) <= offset) low = middle;
    else high = middle;
  }
  return low;
}
