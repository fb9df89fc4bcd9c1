import { expect, test, vi } from 'vitest';
import { sound } from '../lint/testing/sound.ts';
import { folderWith } from '../manifests/testing/folder.ts';
import { toYaml } from '../manifests/testing/objects.ts';
import { parseScenario } from '../scenario/parse.ts';
import { prepareScenario } from './prepare.ts';
import { openClusters } from './suite.ts';
import { recordPlan } from './workload-facts.ts';

test("the policy reaches lint's notes, and is recorded for the fixes", async () => {
  const manifests = [folderWith({ 'web.yaml': toYaml(...sound()) })];
  const scenario = parseScenario({ target: { manifests }, policy: { sleep: '15s' } });
  const prepared = await prepareScenario(scenario, openClusters({}));
  const record = vi.fn();
  recordPlan(prepared.workloads[0], prepared, { record });
  expect(prepared.workloads[0].notes).toEqual([expect.stringContaining('your policy asks for 15 s')]);
  expect(record).toHaveBeenCalledWith(
    'settings',
    expect.objectContaining({ policy: { sleepSeconds: 15, graceSeconds: 60 } }),
  );
});
