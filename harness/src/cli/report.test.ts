import { execa } from 'execa';
import { expect, test } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { failing, inconclusive, jsonLines, passing } from '../report/testing/runs.ts';
import { packagePath } from '../support/package.ts';

const report = (files, ...args) =>
  execa(process.execPath, [packagePath('harness/bin/no502.js'), 'report', '.', ...args], {
    cwd: folderWith(files),
    env: { GITHUB_STEP_SUMMARY: '' },
    reject: false,
  });

test.each([
  [0, passing(), 'web passed'],
  [1, failing(), 'routing-lag'],
  [3, inconclusive(), 'stops before the end'],
])('exits with %d', async (exitCode, entries, text) => {
  const outcome = await report({ 'timeline.jsonl': jsonLines(entries) });
  expect(outcome).toMatchObject({ exitCode, stdout: expect.stringContaining(text), stderr: '' });
  expect(outcome.stdout).toMatch(/Report +report.html/);
});

test('a regression fails, and --json prints the result alone', async () => {
  const files = {
    'old/timeline.jsonl': jsonLines(passing()),
    'timeline.jsonl': jsonLines(passing({ day: 2, drainsMs: [9000] })),
  };
  const { exitCode, stdout } = await report(files, '--against', 'old', '--json');
  expect(exitCode).toBe(1);
  expect(JSON.parse(stdout)).toMatchObject({ verdict: 'fail', scenarios: [{ causes: [{ id: 'regression' }] }] });
});

test('a report that cannot be written is told, and the verdict stands', async () => {
  const { exitCode, stderr } = await report({ 'timeline.jsonl': jsonLines(failing()), 'junit.xml/a': '' });
  expect(exitCode).toBe(1);
  expect(stderr).toContain('junit.xml could not be written');
});
