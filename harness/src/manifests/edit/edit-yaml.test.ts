import * as fc from 'fast-check';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { stringify } from 'yaml';
import { workload } from '../testing/objects.ts';
import { editYaml } from './edit-yaml.ts';
import { editsBetween } from './edits.ts';

const edited = (text, path, value, more = {}) => editYaml(text, undefined, { path, value, ...more });
const app = { name: 'app' };

test.for([
  ['a number keeps its comment', 'a: 1 # why\nb: 2\n', ['a'], 5, 'a: 5 # why\nb: 2\n'],
  [
    'a new field comes after the last, and before what is about the next',
    'a:\n    b: 1 # why\n\n# next\nc: 2\n',
    ['a', 'd', 'e'],
    1,
    'a:\n    b: 1 # why\n    d:\n        e: 1\n\n# next\nc: 2\n',
  ],
  ['flow style stays', 'a: { b: 1 } # why\n', ['a', 'c'], { d: 2 }, 'a: { b: 1, c: { d: 2 } } # why\n'],
  ['an empty value is filled', 'a:\nb: {}\n', ['a', 'c'], 1, 'a:\n  c: 1\nb: {}\n'],
  [
    'line ends and a byte order mark stay',
    '\uFEFFa: 1\r\nb: 2\r\n',
    ['c', 'd'],
    1,
    '\uFEFFa: 1\r\nb: 2\r\nc:\r\n  d: 1\r\n',
  ],
  ['a file of comments gets its first field', '# none', ['a', 'b'], 1, '# none\na:\n  b: 1\n'],
  ['no last line end is needed', 'a: 1', ['b'], 2, 'a: 1\nb: 2'],
  [
    'JSON stays JSON',
    '{\n  "a": {\n    "b": 1\n  }\n}\n',
    ['a', 'c'],
    { d: 'x' },
    '{\n  "a": {\n    "b": 1,\n    "c":{"d":"x"}\n  }\n}\n',
  ],
  [
    'a list keeps the items that stay',
    'a:\n  - sh # shell\n  - sleep 2\n',
    ['a'],
    ['sh', 'sleep 10'],
    'a:\n  - sh # shell\n  - sleep 10\n',
  ],
  [
    'a script stays a block',
    'a:\n  - |\n    one\n    two\nb: 1\n',
    ['a'],
    ['one\nexec two\n'],
    'a:\n  - |\n    one\n    exec two\nb: 1\n',
  ],
  [
    'an alias is written out, and its anchor left alone',
    'a: &x { b: 1, c: 2 }\nd: *x\n',
    ['d', 'b'],
    5,
    'a: &x { b: 1, c: 2 }\nd:\n  b: 5\n  c: 2\n',
  ],
  ['text that YAML 1.1 would read as a boolean is quoted', 'a: 1\n', ['b'], 'on', 'a: 1\nb: "on"\n'],
  ['a field is removed with its lines', 'a: 1\nb:\n  c: 2\nd: 3\n', ['b'], undefined, 'a: 1\nd: 3\n'],
  ['so is the first of a file', 'a: 1\nb: 2\n', ['a'], undefined, 'b: 2\n'],
  ['so is the one beside a dash', 'a:\n- b: 1\n  name: app\n', ['a', app, 'b'], undefined, 'a:\n- name: app\n'],
])('%s', ([, text, path, value, expected]) => {
  expect(edited(text, path, value)).toBe(expected);
});

test('a container moves with its comments', () => {
  const text = 'containers:\n  - name: web\n  # The database.\n  - name: app # proxy\n    image: x\nvolumes: []\n';
  expect(edited(text, ['containers', app], undefined, { moveTo: 'initContainers' })).toBe(
    'containers:\n  - name: web\nvolumes: []\ninitContainers:\n  # The database.\n  - name: app # proxy\n    image: x\n',
  );
});

test('only the object that is named is edited, in a List too', () => {
  const item = (name) => `- kind: Service\n  metadata: { name: ${name} }\n  spec: { a: 1 }\n`;
  const text = `kind: Service\nmetadata: { name: b, namespace: x }\nspec: { a: 1 }\n---\nkind: List\nitems:\n${item('a')}${item('b')}`;
  const identity = { kind: 'Service', metadata: { name: 'b' } };
  expect(editYaml(text, identity, { path: ['spec', 'a'], value: 2 })).toBe(text.replace(/1 \}\n$/, '2 }\n'));
});

test('in any style, the edits between two objects turn the text of one into the other', async () => {
  const word = fc.constantFrom('a', 'on', '1', 'a: b', '# c', 'x,y', 'one\ntwo\n', '', "it's");
  const leaf = fc.oneof(fc.nat(99), word, fc.array(word, { maxLength: 2 }));
  const fields = (value) => fc.dictionary(fc.constantFrom('x', 'y', 'z'), value, { minKeys: 1, noNullPrototype: true });
  const form = fc.record({ container: fields(fc.oneof(leaf, fields(leaf))), isNative: fc.boolean() });
  function objectOf({ container, isNative }) {
    const object = workload({ container });
    const pod = object.spec.template.spec;
    (pod[isNative ? 'initContainers' : 'containers'] ??= []).push({ name: 'proxy', ...container });
    return object;
  }
  const styles = [
    (object) => stringify(object, { version: '1.1', aliasDuplicateObjects: false }),
    (object) =>
      stringify(object, { version: '1.1', indent: 4, indentSeq: false, aliasDuplicateObjects: false }).replaceAll(
        '\n',
        '\r\n',
      ),
    (object) => JSON.stringify(object, null, 2),
    (object) => JSON.stringify(object),
  ];
  await fc.assert(
    fc.property(form, form, fc.constantFrom(...styles), (one, other, style) => {
      const [before, after] = [objectOf(one), objectOf(other)];
      const text = editsBetween(before, after).reduce((each, edit) => editYaml(each, before, edit), style(before));
      expect(load(text)).toEqual(after);
    }),
    { seed: 502, numRuns: 300 },
  );
});
