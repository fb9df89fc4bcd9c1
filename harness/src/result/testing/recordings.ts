import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';

export { cases } from '../../../../scenarios/tests/testing/cases.ts';

/** The timeline of a real run of a case, less the `command` of its first line. */
const recordedText = (name) =>
  gunzipSync(readFileSync(new URL(`recorded/${name}.jsonl.gz`, import.meta.url))).toString();

export const recordedEntries = (name) =>
  recordedText(name)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));
