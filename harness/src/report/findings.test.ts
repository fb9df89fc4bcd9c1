import { PassThrough } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatFindings, formatLintSummary } from './findings.ts';
import { githubAnnotations } from './github.ts';

const finding = {
  rule: 'a-rule',
  severity: 'error',
  file: 'k8s/web.yaml',
  line: 7,
  workload: 'web',
  message: 'Wrong.',
  fix: 'Mend it',
};
const pipe = new PassThrough();

test('shows each finding with its place and fix, and each waiver with its reason', () => {
  const result = { findings: [finding], waived: [{ ...finding, reason: 'Known' }], checked: [{}, {}], skipped: [] };
  expect(formatFindings(result, pipe).split('\n')).toEqual([
    'error    k8s/web.yaml:7  web  a-rule',
    '         Wrong.',
    '         Fix  Mend it',
    '',
    'waived   k8s/web.yaml:7  web  a-rule',
    '         Wrong.',
    '         Reason  Known',
    '',
    '',
  ]);
  expect(formatLintSummary(result, pipe)).toBe('✗ 2 workloads checked: 1 error, 0 warnings, 1 waived\n');
});

test("a manifest's text adds no line, escape or command", async () => {
  const text = fc.string({
    unit: fc.constantFrom('\n', '\r', '\u001B[2J', '\u009B', '\u202E', '::error::', '##[error]', 'a'),
  });
  await fc.assert(
    fc.property(text, (each) => {
      const odd = { ...finding, file: `a${each}`, workload: each, message: `A${each}`, fix: each, reason: each };
      const lines = (
        formatFindings({ findings: [odd], waived: [odd], skipped: [] }, pipe) + githubAnnotations([odd])
      ).split('\n');
      expect(lines).toHaveLength(10);
      expect(lines.join('')).not.toMatch(/[\p{Cc}\u202E]|##\[/u);
    }),
    { seed: 502 },
  );
});
