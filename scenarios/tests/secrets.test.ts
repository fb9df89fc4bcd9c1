import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { causesOf, scratch, start } from './testing/cli.ts';
import { kubectl, warmName } from './testing/cluster.ts';

// WlF is how a value that begins with ZQ begins in base64.
const secrets = /ZQ[a-z]+\d\d|WlF[a-z]\w{8}/g;

test('a secret reaches no output and nothing that no502 adds to the cluster, though the pod logs them all', async () => {
  const [out, file] = [scratch(), join(scratch(), 'scenario.yaml')];
  const scenario = {
    target: { manifests: [resolve('scenarios/tests/testing/secrets-everywhere.yaml')] },
    traffic: [{ path: '/orders/${TENANT}?token=ZQquery09' }],
    faults: ['deletePod'],
  };
  writeFileSync(file, JSON.stringify(scenario));
  const flags = [
    ['--body', '{"password":"ZQbody10"}'],
    ['--header', `authorization: Basic ${btoa('admin:ZQbasic11')}`],
    ['--lag', '2s'],
    ['--out', out],
  ].flat();
  const env = { GITHUB_STEP_SUMMARY: join(out, 'step-summary.md'), TENANT: 'ZQvariable12' };
  const running = start(['run', file, ...flags], { env });
  await running.reached('deletion');
  const objects = JSON.parse(
    await kubectl(warmName(), ['get', 'pods,configmaps', '-A', '-l', 'no502.dev/run', '-o', 'json']),
  );
  const added = objects.items.filter(({ metadata }) => metadata.name.startsWith('no502-'));
  const run = await running.done;

  const written = readdirSync(out).map((each) => readFileSync(join(out, each), 'utf8'));
  const addedText = JSON.stringify(added, (key, value) => (key === 'binaryData' ? undefined : value));
  expect(causesOf(run), run.stderr).toContain('hook-failed');
  expect(written.join()).toContain('secret json part [redacted]');
  expect(addedText).toContain('no502-agent');
  expect([run.stderr, JSON.stringify(run.json), addedText, ...written].join().match(secrets)).toBeNull();
  expect(run.stderr).not.toMatch(/^\s*::/m);
});
