import { EVENT_ID, getScalarValue, SCALAR_STYLE, YAMLException, type Event, type ScalarEvent } from 'js-yaml';
import { limits } from './limits.ts';
import { kubernetesScalar, modernScalar, type Scalar } from './scalars.ts';

/** A value and where its parts are written. The offset of a mapping's child is that of its key. */
export interface Tree {
  value: unknown;
  offset: number;
  children?: Map<string | number, Tree>;
  /** Rough characters and levels once aliases are expanded. */
  size: number;
  height: number;
}

export interface Reading {
  strict: boolean;
  /** What the file's aliases may still expand to. */
  aliasAllowance: number;
}

const nodeSize = 8;

/** One tree for each document among the parser's events. */
export function buildTrees(source: string, events: Event[], reading: Reading): Tree[] {
  const anchors = new Map<string, Tree>();
  const resolve = reading.strict ? modernScalar : kubernetesScalar;
  const refuse = (offset: number, reason: string): never => YAMLException.throwAt(source, offset, reason);
  let next = 0;
  let offset = 0;

  function more(): boolean {
    if (events[next]?.type !== EVENT_ID.POP) return true;
    next++;
    return false;
  }

  function scalar(event: ScalarEvent): Scalar {
    const text = getScalarValue(source, event);
    if (event.tagStart < 0) return event.style === SCALAR_STYLE.PLAIN ? resolve(text) : text;
    const tag = source.slice(event.tagStart, event.tagEnd);
    if (tag === '!!binary') return Buffer.from(text, 'base64').toString();
    return /^!!(int|float|bool|null)$/.test(tag) ? resolve(text) : text;
  }

  function alias(name: string): Tree {
    // The name stays out of the message: it may be an unquoted password that begins with a star.
    const target = anchors.get(name) ?? refuse(offset, 'this alias names no anchor that is complete before it');
    reading.aliasAllowance -= target.size;
    if (reading.aliasAllowance < 0) refuse(offset, `aliases expand to more than ${limits.aliasMegabytes} MB`);
    // A copy, so that a change to a pod's labels does not also change the selector that they came from.
    return { ...target, offset, value: structuredClone(target.value) };
  }

  function pairs(): Map<string, Tree> {
    const children = new Map<string, Tree>();
    const written = new Set<string>();
    while (more()) {
      const key = node();
      if (key.children) refuse(key.offset, 'a key must be text');
      const name = String(key.value);
      const child = node();
      child.offset = key.offset;
      if (name === '<<' && source[key.offset - 1] !== '"' && source[key.offset - 1] !== "'") {
        // kubectl lets a merge override the keys above it, though YAML says otherwise.
        for (const [field, tree] of merged(child))
          if (!reading.strict || !written.has(field)) children.set(field, tree);
        continue;
      }
      if (reading.strict && written.has(name)) refuse(key.offset, 'this key is written twice');
      // kubectl would keep the second object, and drop the first with no word.
      if (name === 'kind' && written.has('metadata') && written.has('kind'))
        refuse(key.offset, 'a second object begins with no --- before it');
      written.add(name);
      children.set(name, child);
    }
    return children;
  }

  function merged(tree: Tree): [string, Tree][] {
    const sources = tree.children && Array.isArray(tree.value) ? [...tree.children.values()].reverse() : [tree];
    return sources.flatMap(({ value, children }) => {
      if (!children || Array.isArray(value)) return refuse(tree.offset, '<< takes a mapping or a list of mappings');
      return [...children].map(([name, child]): [string, Tree] => [
        String(name),
        { ...child, value: structuredClone(child.value) },
      ]);
    });
  }

  function collection(start: number, isList: boolean): Tree {
    const children: Map<string | number, Tree> = isList ? new Map() : pairs();
    const tree: Tree = { value: undefined, offset: start, children, size: nodeSize, height: 1 };
    if (isList) while (more()) children.set(children.size, node());
    const entries: [string | number, unknown][] = [];
    for (const [key, child] of children) {
      entries.push([key, child.value]);
      tree.size += child.size + String(key).length;
      tree.height = Math.max(tree.height, child.height + 1);
    }
    if (tree.height > limits.depth) refuse(start, `nesting is deeper than ${limits.depth} levels`);
    tree.value = isList ? entries.map(([, value]) => value) : Object.fromEntries(entries);
    return tree;
  }

  function node(): Tree {
    const event = events[next++] as Extract<Event, { anchorStart: number }>;
    const anchor = event.anchorStart < 0 ? '' : source.slice(event.anchorStart, event.anchorEnd);
    let tree: Tree;
    if (event.type === EVENT_ID.ALIAS) {
      offset = event.anchorStart;
      return alias(anchor);
    } else if (event.type === EVENT_ID.SCALAR) {
      offset = Math.max(offset, event.valueStart);
      tree = { value: scalar(event), offset, size: nodeSize + event.valueEnd - event.valueStart, height: 0 };
    } else {
      offset = event.start;
      tree = collection(offset, event.type === EVENT_ID.SEQUENCE);
    }
    if (anchor) anchors.set(anchor, tree);
    return tree;
  }

  const trees: Tree[] = [];
  while (events[next++]?.type === EVENT_ID.DOCUMENT) while (more()) trees.push(node());
  return trees;
}
