import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { folderWith } from '../../manifests/testing/folder.ts';
import { certificate } from '../../report/testing/certificate.ts';
import { callerAndDependency, failing, jsonLines, passing } from '../../report/testing/runs.ts';
import { reportStored } from './index.ts';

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

function shop(folder, day) {
  const { front, api } = callerAndDependency(day);
  return {
    [`${folder}/timeline-001-front.jsonl`]: jsonLines(front),
    [`${folder}/timeline-002-api.jsonl`]: jsonLines(api),
  };
}

test('one timeline of an application is judged in the light of the others', async () => {
  const files = shop('run', 1);
  const file = 'run/timeline-001-front.jsonl';
  expect(verdicts(await reportStored(join(folderWith(files), file)))).toEqual(['front pass']);
  expect(verdicts(await reportStored(join(folderWith({ [file]: files[file] }), file)))).toEqual(['front fail']);
});

test('so are the timelines of an earlier run', async () => {
  const folder = folderWith({ ...shop('old', 1), ...shop('new', 2) });
  const { result } = await reportStored(join(folder, 'new/timeline-001-front.jsonl'), { against: folder });
  expect(result.scenarios[0].notes[0]).toMatch(/^No regression.*1 run that passed/);
});

test('a folder of runs gives an overview of the latest run of each name', async () => {
  const folder = folderWith({
    ...shop('shop', 1),
    'a/timeline.jsonl': jsonLines(passing({ day: 3 })),
    'b/timeline.jsonl': jsonLines(failing({ day: 2 })),
    'c/timeline.jsonl': jsonLines(passing({ name: 'api', day: 2 })),
    'd/timeline.jsonl': '',
  });
  const run = await reportStored(folder);
  expect(verdicts(run)).toEqual(['web pass', 'api pass', 'front pass']);
  expect(run.folder).toBe(join(folder, 'overview'));
  expect(run.result.scenarios[0].notes.at(-1)).toMatch(/^Left out of the overview: .*d.timeline.jsonl:1/);
});

test("an earlier run's trend.json stands in for its timeline, unless it is damaged or of another run", async () => {
  const folder = folderWith({ 'old/timeline.jsonl': sound, 'timeline.jsonl': slow() });
  const [old, trendFile] = [join(folder, 'old'), join(folder, 'old/trend.json')];
  await reportStored(old);
  const stored = readFileSync(trendFile, 'utf8');
  writeFileSync(join(old, 'timeline.jsonl'), `${sound}{\n`);
  expect(verdicts(await reportStored(folder, { against: old }))).toEqual(['web fail']);
  for (const text of [
    stored.slice(0, 50),
    stored.replace('"medianMs"', '"other"'),
    stored.replaceAll('2027', '2026'),
  ]) {
    writeFileSync(trendFile, text);
    await expect(reportStored(folder, { against: old })).rejects.toThrow('timeline.jsonl:');
  }
});

test('a certification is drawn again beside its certificate, to which the report links', async () => {
  const folder = folderWith({ 'timeline.jsonl': sound, 'certificate.json': JSON.stringify(certificate) });
  await reportStored(folder);
  expect(readFileSync(join(folder, 'redrawn/report.html'), 'utf8')).toMatch(
    /web: not certified[^]*href="..\/certificate.html"/,
  );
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
