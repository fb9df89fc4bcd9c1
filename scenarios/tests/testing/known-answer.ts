import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect } from 'vitest';
import { exitCodes } from './cases.ts';
import { causesOf, no502 } from './cli.ts';

export async function expectKnownAnswer({ name, args, verdict, cause }) {
  const out = join('.no502/runs', `case-${name}`);
  const run = await no502(['verify', ...args, '--out', out]);
  expect([run.exitCode, run.json.verdict, causesOf(run)[0]], run.stderr).toEqual([exitCodes[verdict], verdict, cause]);
  // One case logs the value of its Secret.
  expect(readFileSync(join(out, 'timeline.jsonl'), 'utf8')).not.toContain('not-for-reports');
}
