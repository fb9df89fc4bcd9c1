import { mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { writeReports } from './files.ts';
import { failing, runOf } from './testing/runs.ts';

vi.mock('node:fs/promises', { spy: true });
beforeEach(() => void vi.stubEnv('GITHUB_STEP_SUMMARY', undefined));
afterEach(() => void vi.unstubAllEnvs());

const { result, findings } = runOf(failing());
const read = (...path) => readFileSync(join(...path), 'utf8');

test("writes six files, and adds the summary to GitHub's", async () => {
  const [folder, runner] = [folderWith({}), folderWith({ summary: 'Earlier\n' })];
  vi.stubEnv('GITHUB_STEP_SUMMARY', join(runner, 'summary'));
  expect(await writeReports(folder, result, findings)).toBeUndefined();
  expect(readdirSync(folder)).toEqual([
    'junit.xml',
    'metrics.prom',
    'report.html',
    'result.json',
    'summary.md',
    'trend.json',
  ]);
  expect(JSON.parse(read(folder, 'result.json'))).toEqual(result);
  expect(read(runner, 'summary')).toBe(`Earlier\n${read(folder, 'summary.md')}\n`);
});

test("a full disk is told, and leaves no earlier run's report in place of this one's", async () => {
  const folder = folderWith({ 'result.json': '{ "verdict": "pass" }' });
  vi.mocked(writeFile).mockRejectedValueOnce(new Error('ENOSPC: no space left on device, write'));
  expect(await writeReports(folder, result, findings)).toContain('result.json could not be written: ENOSPC');
  expect(readdirSync(folder)).toEqual(['junit.xml', 'metrics.prom', 'report.html', 'summary.md', 'trend.json']);
});

test('every file that could not be written is named', async () => {
  const folder = folderWith({});
  mkdirSync(join(folder, 'junit.xml'));
  vi.stubEnv('GITHUB_STEP_SUMMARY', join(folder, 'no', 'summary'));
  expect(await writeReports(folder, result, findings)).toContain('junit.xml, $GITHUB_STEP_SUMMARY could not be');
});

test('a timeline that is cut short at any entry is still reported', async () => {
  const [folder, entries] = [folderWith({}), failing({ drainsMs: [1000] })];
  for (let length = 1; length <= entries.length; length++) {
    const cut = runOf(entries.slice(0, length));
    expect(await writeReports(folder, cut.result, cut.findings)).toBeUndefined();
    expect(/<main>.*<\/main>/s.exec(read(folder, 'report.html'))[0]).not.toMatch(/NaN|undefined|Infinity|null/);
  }
});
