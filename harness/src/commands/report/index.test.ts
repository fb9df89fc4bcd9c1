import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { failing, jsonLines, passing } from '../report/testing/runs.ts';
import { reportStored } from './report.ts';

beforeEach(() => void vi.stubEnv('GITHUB_STEP_SUMMARY', undefined));
afterEach(() => void vi.unstubAllEnvs());

const sound = jsonLines(passing());
const slow = (options) => jsonLines(passing({ day: 9, drainsMs: [9000], ...options }));
const verdicts = ({ result }) => result.scenarios.map(({ name, verdict }) => `${name} ${verdict}`);

test("judges a folder's timelines in their order, and draws them there", async () => {
  const folder = folderWith({
    'timeline-002-web.jsonl': sound,
    'timeline-001-api.jsonl': jsonLines(failing({ name: 'api' })),
  });
  expect(verdicts(await reportStored(folder))).toEqual(['api fail', 'web pass']);
  expect(readdirSync(folder)).toContain('report.html');
});

test.each([
  ['timeline.jsonl', '.'],
  ['timeline-001-web.jsonl', 'timeline-001-web-report'],
])('the reports on %s go to %s', async (file, place) => {
  const folder = folderWith({ [file]: sound });
  expect((await reportStored(join(folder, file))).folder).toBe(join(folder, place));
});

test('--out leaves the run as it is, and removes no timeline', async () => {
  const folder = folderWith({ 'a/timeline.jsonl': sound, 'b/timeline.jsonl': sound });
  await reportStored(join(folder, 'a'), { out: join(folder, 'b') });
  expect(readdirSync(join(folder, 'a'))).toEqual(['timeline.jsonl']);
  expect(readdirSync(join(folder, 'b'))).toEqual(expect.arrayContaining(['report.html', 'timeline.jsonl']));
});

test.each(['.', 'old/web', 'old/web/timeline.jsonl'])('compares by name with %s', async (against) => {
  const folder = folderWith({
    'old/web/timeline.jsonl': sound,
    'new/timeline-001-api.jsonl': slow({ name: 'api' }),
    'new/timeline-002-web.jsonl': slow(),
  });
  const run = await reportStored(join(folder, 'new'), { against: join(folder, against) });
  expect(verdicts(run)).toEqual(['api pass', 'web fail']);
});

test('a damaged earlier run is left out with a note, unless it is the only one', async () => {
  const folder = folderWith({ 'old/a/timeline.jsonl': '', 'old/b/timeline.jsonl': sound, 'timeline.jsonl': slow() });
  const { result } = await reportStored(folder, { against: join(folder, 'old') });
  expect(result.verdict).toBe('fail');
  expect(result.scenarios[0].notes.at(-1)).toMatch(/^Left out of the comparison: .*a.timeline.jsonl:1/);
  await expect(reportStored(folder, { against: join(folder, 'old/a') })).rejects.toThrow('timeline.jsonl:1');
});

const first = jsonLines(passing().slice(0, 1));

test.each([
  [{}, '.', 'holds no timeline.jsonl'],
  [{}, 'none', 'none cannot be read'],
  [{ 'result.json': '{\n}\n' }, 'result.json', 'result.json:1: '],
  [{ 'timeline.jsonl': `${first}{\n` }, '.', 'timeline.jsonl:2: '],
  [
    { 'timeline.jsonl': `${first}\n{ "kind": "unsent", "at": 1 }\n${first}` },
    '.',
    'timeline.jsonl:3: this "unsent" entry needs "count"',
  ],
  [{ 'timeline.jsonl': `${first}{"kind":"latency","at":1,"counts":null}\n` }, '.', 'timeline.jsonl:2: '],
])('bad input %# is named', async (files, run, message) => {
  await expect(reportStored(join(folderWith(files), run))).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringContaining(message),
  });
});
