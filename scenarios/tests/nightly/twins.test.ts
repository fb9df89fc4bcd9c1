import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { byCompany, cases } from '../testing/cases.ts';
import { no502, scratch } from '../testing/cli.ts';
import { isDefective, twinOf } from '../testing/twins.ts';

async function expectPass(known) {
  const { yaml, flags } = twinOf(known);
  const file = join(scratch(), 'twin.yaml');
  writeFileSync(file, yaml);
  const { exitCode, stderr } = await no502([
    'verify',
    file,
    ...flags,
    '--out',
    join('.no502/runs', `twin-${known.name}`),
  ]);
  expect(exitCode, stderr).toBe(0);
}

const { alone, together } = byCompany(cases.filter(isDefective));

test.concurrent.for(together)('$name passes once its fix is followed', expectPass);
test.for(alone)('$name passes once its fix is followed', expectPass);
