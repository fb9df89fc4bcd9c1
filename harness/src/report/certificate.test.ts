import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { formatCertificate, writeCertificate } from './certificate.ts';

const statuses = ['passed', 'failed', 'waived', 'not observable'];
const certificate = {
  verdict: 'fail',
  workloads: ['web'],
  issuedAt: '2027-01-01T00:00:00Z',
  manifestsHash: 'sha256:abc',
  images: [{ name: 'web:1', digest: 'sha256:def' }],
  versions: { no502: '0.1.0', node: '24', kubernetes: ['v1.34'] },
  settings: { lagSeconds: 4, rate: 300, repeat: 3 },
  covered: {
    requests: 7260,
    failed: 2,
    shutdowns: 9,
    inFlight: 1,
    longestGapMs: 6,
    faults: { rollout: 3 },
    drain: 'untested',
    untested: [{ id: 'drain', text: 'the drain.' }],
  },
  shutdownSeconds: null,
  controls: { saw502: true, sawSigkill: false },
  rules: statuses.map((status, index) => ({ id: `R-${index}`, status, asks: 'It asks.', evidence: '<b>Seen.</b>' })),
};

test('the terminal shows each rule, the coverage and a control that was missed', () => {
  const text = formatCertificate(certificate, undefined).replaceAll(/\s+/g, ' ');
  const rules = statuses.map((status, index) => `R-${index} ${status}`);
  for (const part of [
    '✗ web: not certified',
    ...rules,
    '3 × rollout',
    '7,260 at 300',
    'SIGKILL was NOT seen',
    'Not tested the drain.',
  ])
    expect(text).toContain(part);
});

test('it is written as JSON, and as a page with its text escaped', async () => {
  const folder = folderWith({});
  await writeCertificate(folder, certificate);
  const read = (name) => readFileSync(join(folder, name), 'utf8');
  expect(JSON.parse(read('certificate.json'))).toEqual(certificate);
  expect(read('certificate.html')).toMatch(/not observable[^]*sha256:def[^]*sha256:abc/);
  expect(read('certificate.html')).not.toContain('<b>Seen');
});
