import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { load } from 'js-yaml';
import { expect, test } from 'vitest';
import { argsOf } from '../testing/cases.ts';
import { no502, scratch } from '../testing/cli.ts';

test.concurrent.for([
  ['short-prestop', '--lag', '12s'],
  ['hook-outlasts-grace'],
  ['no-prestop'],
  ['short-prestop'],
  ['hook-without-shell'],
  ['recreate'],
  ['sidecar-exits-first'],
  ['proxy-exits-first'],
  ['hook-quits-first'],
  ['single-replica'],
  ['no-readiness-probe'],
])('tune mends %s', async ([name, ...flags]) => {
  const file = join(scratch(), 'patch.yaml');
  const { exitCode, stderr, json } = await no502(['tune', ...argsOf(name), ...flags, '--write', file]);
  expect([exitCode, json.before.verdict, json.after?.verdict], stderr).toEqual([0, 'fail', 'pass']);
  expect(load(readFileSync(file, 'utf8'))).toEqual(json.patch);
  expect(json.patch.spec.template.spec.terminationGracePeriodSeconds).toBeLessThan(30);
});

test.concurrent.for(['pool-closed-first', 'close-never-ends'])('tune gives no patch for %s', async (name) => {
  const file = join(scratch(), 'patch.yaml');
  const { exitCode, stderr, json } = await no502(['tune', ...argsOf(name), '--write', file]);
  expect([exitCode, json.patch, existsSync(file)], stderr).toEqual([1, null, false]);
  expect(json.reasons[0]).toContain('The fault is in the code');
});
