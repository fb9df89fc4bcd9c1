import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { sound } from '../lint/testing/sound.ts';
import { folderWith } from '../manifests/testing/folder.ts';
import { service, toYaml, workload } from '../manifests/testing/objects.ts';
import { parseScenario } from '../scenario/parse.ts';
import { Recording } from '../timeline/timeline.ts';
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

test('the line of each field that a fix could replace is recorded', async () => {
  const text = toYaml(workload(), service());
  const manifests = [join(folderWith({ 'app.yaml': text }), 'app.yaml')];
  const prepared = await prepareScenario(parseScenario({ target: { manifests } }), openClusters({}));
  const timeline = new Recording();
  recordPlan(prepared.workloads[0], prepared, timeline);
  const { places, serving } = timeline.last('workload');
  const lineOf = (field) => text.split('\n')[Number(places.fields[field].split(':').at(-1)) - 1];
  expect(lineOf('spec.selector')).toMatch(/^ +selector:/);
  expect(lineOf('pod.containers')).toMatch(/^ +containers:/);
  expect(lineOf(`containers.${serving}.image`)).toMatch(/ image:/);
});
