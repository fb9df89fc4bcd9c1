import { expect, test } from 'vitest';
import { toSarif } from './sarif.ts';

const finding = {
  rule: 'single-replica',
  severity: 'warning',
  file: '/k8s/my web.yaml',
  line: 7,
  workload: '[a](b)',
  message: 'One.',
  fix: 'Add',
  overlays: [],
};

test('each result has its rule, its place and plain text, and a waiver is a suppression', () => {
  const [{ tool, results }] = toSarif({
    findings: [finding],
    waived: [{ ...finding, reason: 'Known' }],
    unreadable: [],
  }).runs;
  expect(tool.driver.rules[results[0].ruleIndex].id).toBe('single-replica');
  expect(results).toMatchObject([
    {
      level: 'warning',
      message: { text: '\\[a\\](b): One. Fix: Add' },
      locations: [
        { physicalLocation: { artifactLocation: { uri: 'file:///k8s/my%20web.yaml' }, region: { startLine: 7 } } },
      ],
    },
    { level: 'note', suppressions: [{ kind: 'inSource', justification: 'Known' }] },
  ]);
});

test('a file that could not be read makes the run unsuccessful', () => {
  const [{ invocations }] = toSarif({ findings: [], waived: [], unreadable: [{ message: 'a.yaml:1: broken.' }] }).runs;
  expect(invocations).toMatchObject([
    { executionSuccessful: false, toolExecutionNotifications: [{ message: { text: 'a.yaml:1: broken.' } }] },
  ]);
});

test('braces are doubled, or they would be placeholders', () => {
  const [{ results }] = toSarif({
    findings: [{ ...finding, fix: 'sleep: { seconds: 10 }' }],
    waived: [],
    unreadable: [],
  }).runs;
  expect(results[0].message.text).toContain('sleep: {{ seconds: 10 }}');
});
