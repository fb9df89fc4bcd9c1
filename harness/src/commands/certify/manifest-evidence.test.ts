import { expect, test } from 'vitest';
import { folderWith } from '../../manifests/testing/folder.ts';
import { readFileSync } from 'node:fs';
import { prepareScenario } from '../../run/prepare.ts';
import { openClusters } from '../../run/suite.ts';
import { parseScenario } from '../../scenario/parse.ts';
import { manifestEvidence } from './manifest-evidence.ts';

test("a workload gets its own waivers of a project's policy, and none of its milder values", async () => {
  const manifests = [folderWith({ 'app.yaml': readFileSync('scenarios/apps/sound-kept-alive.yaml', 'utf8') })];
  const waivers = [{ workload: 'api', rules: ['R-SHUT-K8S-1'], reason: 'It is a vendor’s.' }];
  const policy = { sleep: '1s', gracePeriod: '12s', rules: { 'R-SHUT-K8S-X1': 'off' }, waivers };
  const prepared = await prepareScenario(parseScenario({ target: { manifests }, policy }), openClusters({}));
  const [front, api] = ['front', 'api'].map((name) => manifestEvidence([prepared], name));
  expect([...front.findings.keys()]).toEqual(expect.arrayContaining(['R-SHUT-K8S-1', 'R-SHUT-K8S-X1']));
  expect([[...front.waivers], [...api.waivers]]).toEqual([[], [['R-SHUT-K8S-1', 'It is a vendor’s.']]]);
});
