import { readFileSync } from 'node:fs';
import { gunzipSync } from 'node:zlib';
import { cases as allCases } from '../../../../scenarios/tests/testing/cases.ts';

/** Input that is refused leaves no run to record. */
export const cases = allCases.filter(({ verdict }) => verdict !== 'refused');

/** The timeline of a real run of a case, less the `command` of its first line. `npm run record` makes them again. */
export const recordingOf = (name) => new URL(`recorded/${name}.jsonl.gz`, import.meta.url);

/** Runs that 0.2.0 stored. They are never made again. */
export const format1Folder = new URL('format-1/', import.meta.url);

export const textOf = (file) => gunzipSync(readFileSync(file)).toString();

export const entriesIn = (file) =>
  textOf(file)
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

export const recordedEntries = (name) => entriesIn(recordingOf(name));
