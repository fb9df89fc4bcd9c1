import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { causesOf, no502, scratch } from './testing/cli.ts';

test.concurrent('the sample is redeployed and loses a pod with no failed request and no kill', async () => {
  const config = join(scratch(), 'config');
  writeFileSync(config, 'not a kubeconfig');
  const out = scratch();
  const { exitCode, stderr, json, scenario } = await no502(['run', '--out', out], { env: { KUBECONFIG: config } });

  expect(exitCode, stderr).toBe(0);
  expect(scenario.requests).toMatchObject({ failed: 0, unsent: 0 });
  expect(scenario.requests.sent).toBeGreaterThanOrEqual(10_000);
  expect(scenario.pods).toMatchObject(
    Array.from({ length: 4 }, () => ({ killed: false, exitCode: 0, source: 'metric' })),
  );
  expect(readFileSync(config, 'utf8')).toBe('not a kubeconfig');
  expect(JSON.parse(readFileSync(join(out, 'result.json'), 'utf8'))).toEqual(json);
  expect(existsSync(join(out, 'report.html'))).toBe(true);
  expect((await no502(['report', out])).json).toEqual(json);
});

test.concurrent('control-502 fails with literal 502s', async () => {
  const run = await no502(['run', 'control-502']);
  expect(run.exitCode, run.stderr).toBe(1);
  expect(run.scenario.requests.byStatus[502]).toBeGreaterThan(0);
  expect(causesOf(run)[0]).toBe('routing-lag');
});

test.concurrent('control-sigkill fails with a killed pod', async () => {
  const run = await no502(['run', 'control-sigkill']);
  expect(run.exitCode, run.stderr).toBe(1);
  expect(run.scenario.pods).toMatchObject([{ killed: true, exitCode: 137 }]);
  expect(causesOf(run)).toEqual(['grace-exceeded']);
});
