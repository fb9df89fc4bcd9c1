import { expect, test } from 'vitest';
import { no502 } from '../testing/cli.ts';

test.concurrent.for(['go', 'spring-boot', 'python', 'nginx'])('the %s recipe passes verify', async (name) => {
  const { exitCode, stderr } = await no502(['verify', `recipes/${name}/k8s.yaml`]);
  expect(exitCode, stderr).toBe(0);
});
