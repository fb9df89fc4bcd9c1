import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { formatCertificate } from './certificate.ts';
import { writeCertificate } from './files.ts';
import { certificate, statuses } from './testing/certificate.ts';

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
