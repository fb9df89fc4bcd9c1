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
  kind: 'Deployment',
  definedAt: { file: 'k8s/web.yaml', line: 1 },
  overlays: [],
};
const pipe = new PassThrough();

test('shows what will lose requests first, by workload, each sentence before its id', () => {
  const losing = { ...finding, losesRequests: true, namespace: 'shop', overlays: ['dev', 'prod'] };
  const result = {
    findings: [finding, losing, { ...finding, rule: 'b-rule', severity: 'warning' }],
    waived: [{ ...finding, reason: 'Known' }],
    checked: [{}, {}],
    skipped: [],
    unreadable: [{ message: 'a.yaml:1: broken.' }],
  };
  expect(formatFindings(result, pipe) + formatLintSummary(result, 'lost-requests', pipe)).toBe(`Will lose requests

  Deployment web in namespace shop (k8s/web.yaml:1)
    error    Wrong. [a-rule]
             k8s/web.yaml:7, as built by dev, prod
             Fix  Mend it

Departs from the standard

  Deployment web (k8s/web.yaml:1)
    error    Wrong. [a-rule]
             k8s/web.yaml:7
             Fix  Mend it
    warning  Wrong. [b-rule]
             k8s/web.yaml:7
             Fix  Mend it

Waived

  Deployment web (k8s/web.yaml:1)
    waived   Wrong. [a-rule]
             k8s/web.yaml:7
             Reason  Known

Could not be read

  a.yaml:1: broken.

✗ 2 workloads checked: 2 errors (1 will lose requests), 1 warning, 1 waived
  Only errors that will lose requests fail the gate.
  1 input could not be read. Mend each, or leave it out with --exclude.
`);
});

test("a manifest's text adds no line, escape or command", async () => {
  const text = fc.string({
    unit: fc.constantFrom('\n', '\r', '\u001B[2J', '\u009B', '\u202E', '::error::', '##[error]', 'a'),
  });
  await fc.assert(
    fc.property(text, (each) => {
      const odd = {
        ...finding,
        file: `a${each}`,
        workload: each,
        message: `A${each}`,
        fix: each,
        overlays: [`a${each}`],
      };
      const unreadable = [{ file: each, message: `a${each}` }];
      const lines = (
        formatFindings({ findings: [odd], waived: [{ ...odd, reason: `a${each}` }], skipped: [], unreadable }, pipe) +
        githubAnnotations([odd], unreadable)
      ).split('\n');
      expect(lines).toHaveLength(21);
      expect(lines.join('')).not.toMatch(/[\p{Cc}\u202E]|##\[/u);
    }),
    { seed: 502 },
  );
});
