import { expect, test } from 'vitest';
import { no502 } from '../testing/cli.ts';

test('in each protocol a goodbye passes and a cut fails', async () => {
  const { exitCode, stderr, json } = await no502(['run', 'scenarios/protocols', '--jobs', '2']);
  expect(exitCode, stderr).toBe(0);
  expect(json.scenarios).toHaveLength(9);
  for (const { name, requests } of json.scenarios) expect(requests.failed > 0, name).toBe(name.endsWith('-cut'));
});
