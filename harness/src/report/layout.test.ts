import { expect, test } from 'vitest';
import { labelled } from './layout.ts';

test("prose is wrapped, YAML is kept whole, and a log's control characters do not reach the terminal", () => {
  const yaml = `  ${'a: b, '.repeat(30)}`.trimEnd();
  const lines = labelled([['Fix', `${'word '.repeat(50)}\u001B[2J\n${yaml}`, 'bold']]);
  expect(lines.pop()).toContain(yaml);
  expect(Math.max(...lines.map(({ length }) => length))).toBeLessThanOrEqual(100);
  expect(lines.join('')).not.toContain('\u001B');
});
