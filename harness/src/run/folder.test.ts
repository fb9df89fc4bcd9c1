import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { findingsOf } from '../diagnosis/index.ts';
import { folderWith } from '../manifests/testing/folder.ts';
import { writeReports } from '../report/files.ts';
import { judge } from '../result/judge.ts';
import { resultOf } from '../result/result.ts';
import { recordedEntries, recordingOf, textOf } from '../result/testing/recordings.ts';
import { packagePath } from '../support/package.ts';
import { Timeline } from '../timeline/timeline.ts';
import { makeRunFolder } from './folder.ts';

const usersFiles = { 'certificate.json': '{ "pem": "" }', 'notes.md': '', 'timeline-2024.jsonl': '{ "year": 2024 }' };

async function afterRun(name) {
  const folder = folderWith(usersFiles);
  const timeline = new Timeline(recordedEntries(name));
  writeFileSync(join(folder, 'timeline-001-web.jsonl'), textOf(recordingOf(name)));
  await writeReports(folder, resultOf([judge(timeline)]), [findingsOf(timeline)]);
  expect(readdirSync(folder)).toHaveLength(10);
  return folder;
}

test.for(['sound-node', 'no-prestop', 'broken-at-rest'])(
  "a folder loses all the files of a run of %s, and none of the user's",
  async (name) => {
    expect(readdirSync(makeRunFolder(await afterRun(name), 'web'))).toEqual(Object.keys(usersFiles));
  },
);

test('a run that is refused leaves no earlier verdict, and a dry run touches nothing', async () => {
  const folder = await afterRun('sound-node');
  const verify = (...flags) =>
    execa('node', [packagePath('harness/bin/no502.js'), 'verify', 'missing.yaml', '--out', folder, ...flags], {
      reject: false,
    });
  await verify('--dry-run');
  expect(readdirSync(folder)).toHaveLength(10);
  expect((await verify()).exitCode).toBe(2);
  expect(readdirSync(folder)).toEqual(Object.keys(usersFiles));
});
