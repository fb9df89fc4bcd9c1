import { readFileSync } from 'node:fs';
import { XmlDocument, XsdValidator } from 'libxml2-wasm';
import { expect, test } from 'vitest';
import { toJunit } from './junit.ts';
import { failing, inconclusive, markup, passing, runOf } from './testing/runs.ts';

const schema = XmlDocument.fromBuffer(readFileSync(new URL('testing/junit.xsd', import.meta.url)));
const query = (input, path) => XmlDocument.fromString(input).eval(`string(${path})`);

test('a failure is a failure, and an inconclusive run an error', () => {
  const input = toJunit(runOf(passing(), failing(), inconclusive()).result);
  expect(() => XsdValidator.fromDoc(schema).validate(XmlDocument.fromString(input))).not.toThrow();
  expect(['tests', 'failures', 'errors'].map((count) => query(input, `//testsuite/@${count}`))).toEqual([
    '3',
    '1',
    '1',
  ]);
  expect(query(input, '//testcase[@name="web"]/system-out')).toContain('web passed');
  expect(query(input, '//testcase[@name="web (2)"]/failure/@type')).toBe('routing-lag');
  expect(query(input, '//testcase[@name="web (3)"]/error/@type')).toBe('missing-evidence');
});

test.each([markup, 'true'])('%s stays text', (name) => {
  const input = toJunit(runOf(failing({ name })).result);
  expect(query(input, '//testcase/@name')).toBe(name);
  expect(query(input, '//failure')).toContain(`${name} failed`);
});

test('characters that XML cannot hold are replaced', () => {
  const odd = 'a\0\u001B\uFFFF\uD800';
  const input = toJunit(runOf(failing({ name: odd, text: odd })).result);
  expect(query(input, '//testcase/@name')).toBe('a\\u0000\\u001b\uFFFD\uFFFD');
});
