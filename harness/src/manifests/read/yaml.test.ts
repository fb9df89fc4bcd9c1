import * as fc from 'fast-check';
import { dump } from 'js-yaml';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../support/errors.ts';
import { kubectlPatch } from '../testing/kubectl.ts';
import { parseYaml } from './yaml.ts';

const values = (text, options?) => parseYaml(text, 'a.yaml', options).map(({ value }) => value);

describe('reads what kubectl reads', () => {
  test.each(
    Object.entries({
      numbers: 'a: [0644, 0o17, 0x1F, -0x1, 0b11, 1_000, 1e3, 089, .5, 1., +1, 1e, 1e999, _1, 1:30, 1.2.3]',
      words: 'a: [y, N, yes, No, on, OFF, yEs, ~, Null, =, "yes", 2024-01-02, 2001-12-14T21:59:43Z]',
      keys: 'on: 1\n010: 2\n1.50: 3\n"no": 4',
      tags: 'a: !!str 1\nb: !!int "3"\nc: !!binary aGk=\nd: !other 12',
      'a key written twice': 'a: 1\na: 2',
      merges: 'a: &a {p: 1, q: 1}\nb: &b {p: 2, r: 2}\nc: {<<: [*a, *b], q: 3}\nd: {p: 4, <<: *a}\ne: {"<<": 1}',
      'a bracket under its key': 'a: [\n  1,\n2\n]\nb: {\n  c: 1\n}',
      'a quote under its key': `a: '{\n  "b": 1\n}'`,
      'braces in strings': 'a: "{{ b }}"\nc: |\n  {{ range . }}\n  ---\nd: e {{ f }}',
    }),
  )('%s', (_, spec) => {
    const text = `apiVersion: x/v1\nkind: X\nmetadata: {name: x}\nspec:\n${spec.replaceAll(/^/gm, '  ')}\n`;
    expect(values(text)).toEqual([kubectlPatch(text)]);
  });
});

test('strict reading takes words as words, and refuses a key written twice', () => {
  expect(values('n: no\nb: 010\nc: true', { strict: true })).toEqual([{ n: 'no', b: 10, c: true }]);
  expect(() => values('a: 1\na: 2', { strict: true })).toThrow(
    'a.yaml:2: cannot read this as YAML: this key is written twice',
  );
});

test('splits documents, and leaves out the empty ones', () => {
  expect(values('%YAML 1.1\n---\na: 1\n--- # none\n---\nb: 2\n...\n---\n')).toEqual([{ a: 1 }, { b: 2 }]);
  expect(values('{\n\t"a": 1\n}\n{"b": 2}\n')).toEqual([{ a: 1 }, { b: 2 }]);
});

test.each(['\n', '\r\n'])('gives the line of a field, or of its nearest ancestor (%j)', (newline) => {
  const text = ['a: 1', '---', '# note', 'base: &base', '  p: 1', 'list:', '  - q', '  - <<: *base', '    r:'].join(
    newline,
  );
  const { lineOf } = parseYaml(text, 'a.yaml')[1];
  const paths = [[], ['list'], ['list', 1], ['list', 1, 'r'], ['list', 1, 'p'], ['list', 0, 'absent', 3]];
  expect(paths.map(lineOf)).toEqual([4, 6, 8, 9, 5, 7]);
});

test('an alias is a copy, and __proto__ is a key like any other', () => {
  const [{ a, b, c }] = values('a: &a {p: {q: 1}}\nb: *a\nc: {<<: *a, __proto__: {polluted: 1}}');
  expect(new Set([a.p, b.p, c.p]).size).toBe(3);
  expect(Object.keys(c)).toEqual(['p', '__proto__']);
});

const bomb = (level) =>
  ['l0: &l0 {a: b}', ...Array.from({ length: 30 }, (_, n) => `l${n + 1}: &l${n + 1} ${level(`*l${n}`)}`)].join('\n');

test.each([
  ['bad indentation', 'a: 1\n---\nb: 1\n  c: 2', /^a.yaml:4: cannot read/],
  ['a tab', 'a:\n\tb: 1', /^a.yaml:2: .*tab/],
  ['a no-break space', 'a:\u00A01\nb: 2', /^a.yaml:1: .*no-break space/],
  ['a Markdown fence', '```yaml\na: 1', /^a.yaml:1: .*Markdown/],
  ['an open quote', 'a: "b\nc: 1\nd: 2', /^a.yaml:2: .*not closed/],
  ['a forgotten ---', 'kind: A\nmetadata: {}\nkind: B', /^a.yaml:3: .*no ---/],
  ['a template as a value', 'a: 1\nb: {{ .Values.b }}', /^a.yaml:2: this is a template/],
  ['a template as a line', '{{- if .Values.a }}\n\n# note\na: 1\n{{- end }}', /^a.yaml:1: this is a template/],
  ['a template among keys', 'a:\n  b: 1\n  {{- toYaml . }}\nc: 1', /^a.yaml:3: this is a template/],
  ['an alias bomb', bomb((alias) => `[${alias}, ${alias}, ${alias}]`), /^a.yaml:\d+: .*aliases expand/],
  ['a merge bomb', bomb((alias) => `{p: {<<: ${alias}}, q: {<<: ${alias}}}`), /^a.yaml:\d+: .*aliases expand/],
  ['an alias of itself', 'a: &a [*a]', /^a.yaml:1: .*names no anchor/],
  ['a dense list', `[${'0,'.repeat(8e6)}]`, /^a.yaml has more than 1,000,000 lines/],
  ['dense lists within lists', `${'- '.repeat(90)}0\n`.repeat(80_000), /^a.yaml has more than 1,000,000 lines/],
  ['deep nesting', '['.repeat(100_000), /^a.yaml:1: .*deeper than 100/],
  ['deep nesting through aliases', bomb((alias) => `[[[[[${alias}]]]]]`), /deeper than 100/],
])('refuses %s', (_, text, message) => {
  expect(() => values(text)).toThrow(InputError);
  expect(() => values(text)).toThrow(message);
});

test.each(['*hunter2', '!hunter2!x y', '!hunter2^ y', '"hunter2', 'hunter2: x', '@hunter2', '{{hunter2}}'])(
  'an error does not quote %s',
  (secret) => {
    expect(() => values(`password: ${secret}\n`)).toThrow(/^a.yaml:\d(?!.*hunter2)/s);
  },
);

test('any JSON value survives being written as JSON or as YAML', async () => {
  await fc.assert(
    fc.property(fc.jsonValue(), (generated) => {
      const value = JSON.parse(JSON.stringify([generated]));
      expect(values(JSON.stringify(value, null, 2))).toEqual([value]);
      expect(values(dump(value, { forceQuotes: true }))).toEqual([value]);
    }),
    { seed: 502 },
  );
});

test('any text is read, or refused with its line', async () => {
  const outcomeOf = (text) => {
    try {
      return parseYaml(text, 'a.yaml').every(({ lineOf }) => lineOf([]) >= 1) ? 'read' : 'read with no line';
    } catch (error) {
      return String(error);
    }
  };
  const piece = fc.constantFrom(...'a: |- |\n|  |---\n|[|]|{|}|"|&a |*a|<<: |? |,|#|!|>|\t|...\n|%'.split('|'));
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 20, size: 'max' }), (pieces) => {
      expect(outcomeOf(pieces.join(''))).toMatch(/^read$|^InputError: a.yaml:\d+: /);
    }),
    { seed: 502, numRuns: 2000 },
  );
});
