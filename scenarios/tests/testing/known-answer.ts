import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect } from 'vitest';
import { recordingOf } from '../../../harness/src/result/testing/recordings.ts';
import { departure, exitCodes } from './cases.ts';
import { no502 } from './cli.ts';

/** With NO502_RECORD set, a run that gives its known answer replaces the case's recording. */
export async function expectKnownAnswer(known) {
  const out = join('.no502/runs', `case-${known.name}`);
  const { exitCode, stderr, json, scenario } = await no502(['verify', ...known.args, '--out', out]);
  const outcome = scenario ?? { verdict: 'refused', causes: [], notes: [json.error] };
  expect([exitCode, departure(known, outcome)], stderr).toEqual([exitCodes[outcome.verdict], undefined]);
  if (!scenario) return;
  const timeline = readFileSync(join(out, 'timeline.jsonl'), 'utf8');
  // One case logs the value of its Secret.
  expect(timeline).not.toContain('not-for-reports');
  if (!process.env.NO502_RECORD) return;
  const portable = timeline.replace(/,"command":".*?(?<!\\)"/, '').replaceAll(`${process.cwd()}/`, '');
  writeFileSync(recordingOf(known.name), gzipSync(portable, { level: 9 }));
}
