import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { causesOf, no502, scratch } from '../testing/cli.ts';

const block = (language) =>
  new RegExp(`^\`\`\`${language}\\n([^]*?)^\`\`\``, 'm').exec(readFileSync('docs/walk.md', 'utf8'))[1];

test('the walk in the docs leads from a failure to a pass', async () => {
  const [file, manifests] = [join(scratch(), 'web.yaml'), block('yaml')];
  writeFileSync(file, manifests);
  const before = await no502(['verify', file]);
  expect([before.exitCode, ...causesOf(before)], before.stderr).toEqual([1, 'routing-lag', 'requests-cut']);

  writeFileSync(
    file,
    manifests.replace(/^( +)process\.on.*\n/m, (_, indent) => block('js').replaceAll(/^(?=.)/gm, indent)),
  );
  const tuning = await no502(['tune', file, '--apply']);
  expect(tuning.exitCode, tuning.stderr).toBe(0);

  const after = await no502(['verify', file]);
  expect([after.exitCode, after.scenario.coverage.drain], after.stderr).toEqual([0, 'proven']);
});
