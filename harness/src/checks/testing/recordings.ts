import { globSync, readFileSync } from 'node:fs';
import { basename } from 'node:path';
import { gunzipSync } from 'node:zlib';
import { packagePath } from '../../support/package.ts';

/** Each workload in scenarios/cases, with the verdict and the first cause that its opening lines give. */
export const cases = globSync(packagePath('scenarios/cases/*.yaml'))
  .toSorted()
  .map((file) => {
    const field = (name) => new RegExp(`^# ${name}: (\\S+)`, 'm').exec(readFileSync(file, 'utf8'))?.[1];
    return { name: basename(file, '.yaml'), verdict: field('verdict'), cause: field('cause') };
  });

/** The timeline of a real run of a case, less the `command` of its first line. */
export const recordedText = (name) =>
  gunzipSync(readFileSync(new URL(`recorded/${name}.jsonl.gz`, import.meta.url))).toString();

export const recordedEntries = (name) =>
  recordedText(name)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
