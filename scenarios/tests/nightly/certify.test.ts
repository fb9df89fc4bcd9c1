import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { argsOf } from '../testing/cases.ts';
import { no502, scratch } from '../testing/cli.ts';

const statuses = ({ certificate }) => Object.fromEntries(certificate.rules.map(({ id, status }) => [id, status]));

test('the sample is certified, with all but one rule observed', async () => {
  const out = scratch();
  const { exitCode, stderr, json } = await no502(['certify', '--out', out]);
  expect(exitCode, stderr).toBe(0);
  expect(Object.entries(statuses(json)).filter(([, status]) => status !== 'passed')).toEqual([
    ['R-SHUT-CFG-X1', 'not observable'],
  ]);
  expect(json.certificate).toMatchObject({
    controls: { saw502: true, sawSigkill: true },
    covered: { faults: { rollout: 6 } },
  });
  expect(json.certificate.images).toHaveLength(2);
  expect(JSON.parse(readFileSync(join(out, 'certificate.json'), 'utf8'))).toEqual(json.certificate);
});

test('a workload that drains, and departs from the standard, is not', async () => {
  const { exitCode, stderr, json } = await no502(['certify', ...argsOf('sound-node'), '--repeat', '2']);
  expect(exitCode, stderr).toBe(1);
  expect(
    json.scenarios.map(({ verdict }) => verdict),
    stderr,
  ).toEqual(['pass', 'pass', 'pass', 'pass']);
  expect(statuses(json)).toMatchObject({
    'R-SHUT-K8S-1': 'failed',
    'R-SHUT-CFG-1': 'passed',
    'R-SHUT-OBS-3': 'failed',
    'R-SHUT-DB-1': 'not observable',
  });
});
