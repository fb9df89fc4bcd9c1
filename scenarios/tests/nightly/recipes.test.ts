import { writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { no502, scratch } from '../testing/cli.ts';

async function expectPass(name) {
  const { exitCode, stderr } = await no502(['verify', `recipes/${name}/k8s.yaml`]);
  expect(exitCode, stderr).toBe(0);
}

// JVMs that start beside other runs leave two cores no idle time, which makes a run inconclusive.
test('the spring-boot recipe passes verify', () => expectPass('spring-boot'));
test.concurrent.for(['go', 'python', 'nginx'])('the %s recipe passes verify', expectPass);

const valkey = process.env.NO502_IMAGE_KIND?.startsWith('lab/') ? ['--image', 'valkey/valkey:8=lab/valkey'] : [];

test.concurrent('the bullmq recipe loses no job', async () => {
  const { exitCode, stderr, scenario } = await no502(['run', 'recipes/bullmq/scenario.ts', ...valkey]);
  expect(
    [exitCode, scenario.ledger?.acknowledged > 50, scenario.coverage.untested.some(({ id }) => id === 'work')],
    stderr,
  ).toEqual([0, true, false]);
});

test.concurrent('the twin of bullmq that exits at once loses some', async () => {
  const file = join(scratch(), 'twin.ts');
  const command = ['node', '-e', "process.on('SIGTERM', () => process.exit(0)); import('/app/worker.js')"];
  const target = {
    manifests: [resolve('recipes/bullmq/k8s.yaml')],
    patch: { spec: { template: { spec: { containers: [{ name: 'app', command }] } } } },
  };
  writeFileSync(
    file,
    `import sound from '${resolve('recipes/bullmq/scenario.ts')}';\nexport default { ...sound, target: ${JSON.stringify(target)} };`,
  );
  const { stderr, scenario } = await no502(['run', file, ...valkey]);
  expect(scenario.causes[0], stderr).toMatchObject({ id: 'work-lost', fix: expect.stringContaining('worker.close()') });
});
