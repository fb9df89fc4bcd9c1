import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { service, toYaml, workload } from '../manifests/testing/objects.ts';
import { parseScenario } from '../scenario/parse.ts';
import { Recording } from '../timeline/timeline.ts';
import { prepareScenario } from './prepare.ts';
import { openClusters } from './suite.ts';
import { recordPlan } from './workload-facts.ts';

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
