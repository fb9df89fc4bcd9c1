import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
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
    controls: { saw502: true, sawSigkill: true, sawCut: true },
    reasons: [],
    images: [{ name: 'no502/order-service:2.2.0' }],
    rolledFrom: { name: 'order-service:2.1.0', images: [{ name: 'no502/order-service:2.1.0' }] },
    covered: { faults: { rollout: 6 } },
  });
  expect(JSON.parse(readFileSync(join(out, 'certificate.json'), 'utf8'))).toEqual(json.certificate);
});

test('a release that drains, and departs from the standard, is refused on the rules alone', async () => {
  const release = 'scenarios/releases/sound-port-moved';
  const flags = ['--from', `${release}/old.yaml`, '--path', '/task', '--lag', '3s', '--rate', '50', '--repeat', '2'];
  const { exitCode, stderr, json } = await no502(['certify', `${release}/new.yaml`, ...flags]);
  expect(json.certificate.covered.faults).toMatchObject({ upgrade: 2, downgrade: 2 });
  expect(exitCode, stderr).toBe(1);
  expect(
    json.scenarios.map(({ verdict }) => verdict),
    stderr,
  ).toEqual(['pass', 'pass', 'pass', 'pass', 'pass']);
  expect(json.certificate.reasons).toEqual(expect.arrayContaining([expect.stringContaining('R-SHUT-K8S-1')]));
  expect(statuses(json)).toMatchObject({
    'R-SHUT-K8S-1': 'failed',
    'R-SHUT-CFG-1': 'passed',
    'R-SHUT-OBS-3': 'failed',
    'R-SHUT-DB-1': 'not observable',
  });
});

test('a release whose new image alone loses writes breaks the database rules', async () => {
  const image = `order-service:loses-work-${process.pid}`;
  const dockerfile = 'FROM no502/order-service:2.2.0\nCMD ["node", "/app/defects/loses-work.mjs"]';
  await execa('docker', ['build', '--quiet', '--tag', image, '-'], { input: dockerfile });
  onTestFinished(() => execa('docker', ['rmi', image]));
  const file = join(scratch(), 'scenario.ts');
  const fields =
    "target: { ...sampleOn(['postgres']), replicas: 2 }, traffic: [{ path: '/orders' }], rate: 40, repeat: 2, ledger: { ...sampleLedger, within: '3s' }";
  writeFileSync(
    file,
    `import { defineScenario, sampleLedger, sampleOn } from 'no502';\nexport default defineScenario({ ${fields} });`,
  );
  const { exitCode, stderr, json } = await no502(['certify', file, '--to-image', image]);
  expect([exitCode, statuses(json)], stderr).toMatchObject([1, { 'R-SHUT-DB-1': 'failed', 'R-SHUT-DB-X1': 'failed' }]);
  expect(json.certificate.images).toMatchObject([{ name: image }]);
});
