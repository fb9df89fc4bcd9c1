import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { applications, expectApplicationAnswer } from './testing/applications.ts';
import { no502, scratch } from './testing/cli.ts';

// The nightly project has the others.
test.concurrent.for(applications.filter(({ name }) => ['kept-alive-cut', 'port-moved'].includes(name)))(
  '$name',
  (known) => expectApplicationAnswer(known),
);

test.concurrent.for([
  ['sound', 'pass'],
  ['drops-jobs', 'work-lost'],
])('the worker %s gives %s', async ([name, answer]) => {
  const file = join(scratch(), 'scenario.yaml');
  cpSync('scenarios/workers', join(file, '..'), { recursive: true });
  writeFileSync(file, readFileSync(file, 'utf8').replace('sound.yaml', `${name}.yaml`));
  const { stderr, scenario } = await no502(['run', file]);
  expect(scenario.causes[0]?.id ?? 'pass', stderr).toBe(answer);
  expect(scenario.ledger.acknowledged).toBeGreaterThan(30);
});
