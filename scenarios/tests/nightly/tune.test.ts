import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { loadAll } from 'js-yaml';
import { expect, test } from 'vitest';
import { argsOf, byCompany } from '../testing/cases.ts';
import { no502, scratch } from '../testing/cli.ts';
import { forms, mendable, needsMove } from '../testing/forms.ts';

// Each case takes one form here. Without a cluster, the unit tests show that all three give the same objects.
const formOf = (name, index) => Object.keys(forms)[index % (needsMove.includes(name) ? 2 : 3)];

/** After the patch, lint and verify are clean too. */
async function expectMended({ name, form }) {
  const [file, ...flags] = argsOf(name);
  const cwd = scratch();
  for (const [path, text] of Object.entries(forms[form](file))) {
    mkdirSync(dirname(join(cwd, path)), { recursive: true });
    writeFileSync(join(cwd, path), text);
  }
  const { exitCode, stderr, json } = await no502(['tune', 'app', ...flags, '--apply', '--write', 'patch.yaml'], {
    cwd,
  });
  expect([exitCode, json.after?.verdict, json.byHand], stderr).toEqual([0, 'pass', []]);
  expect(loadAll(readFileSync(join(cwd, 'patch.yaml'), 'utf8'))).toEqual([json.patch, ...json.otherPatches]);
  for (const args of [
    ['lint', 'app'],
    ['verify', 'app', ...flags],
  ]) {
    const next = await no502(args, { cwd });
    expect(next.exitCode, next.stderr).toBe(0);
  }
}

const { alone, together } = byCompany(mendable.map((name, index) => ({ name, form: formOf(name, index) })));

test.concurrent.for(together)('tune --apply mends $name as a $form', expectMended);
test.for(alone)('tune --apply mends $name as a $form', expectMended);

test.concurrent.for(['pool-closed-first', 'close-never-ends'])('tune gives no patch for %s', async (name) => {
  const file = join(scratch(), 'patch.yaml');
  const { exitCode, stderr, json } = await no502(['tune', ...argsOf(name), '--write', file]);
  expect([exitCode, json.patch, existsSync(file)], stderr).toEqual([1, null, false]);
  expect(json.reasons[0]).toContain('The fault is in the code');
});
