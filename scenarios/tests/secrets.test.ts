import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { no502, scratch } from './testing/cli.ts';

test('a secret in the manifests or the flags reaches no output, though the pod logs them all', async () => {
  const out = scratch();
  const flags = [
    ['--path', '/orders?token=ZQquery09'],
    ['--body', '{"password":"ZQbody10"}'],
    ['--header', `authorization: Basic ${btoa('admin:ZQbasic11')}`],
    ['--lag', '2s'],
    ['--out', out],
  ].flat();
  const env = { GITHUB_STEP_SUMMARY: join(out, 'step-summary.md') };
  const { stderr, json, scenario } = await no502(
    ['verify', 'scenarios/tests/testing/secrets-everywhere.yaml', ...flags],
    { env },
  );
  const written = readdirSync(out).map((file) => readFileSync(join(out, file), 'utf8'));
  expect(scenario.causes[0].id, stderr).toBe('hook-failed');
  expect(written.join()).toContain('secret json part [redacted]');
  // WlF is how a value that begins with ZQ begins in base64.
  expect([stderr, JSON.stringify(json), ...written].join().match(/ZQ[a-z]+\d\d|WlF[a-z]\w{8}/g)).toBeNull();
});
