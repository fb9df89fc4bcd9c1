import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { nameOf } from '../../analysis/neighbours.ts';
import { folderWith } from '../../manifests/testing/folder.ts';
import { service, toYaml, workload } from '../../manifests/testing/objects.ts';
import { prepareScenario } from '../../run/prepare.ts';
import { openClusters } from '../../run/suite.ts';
import { recordPlan } from '../../run/workload-facts.ts';
import { parseScenario } from '../../scenario/parse.ts';
import { Recording } from '../../timeline/timeline.ts';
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

test('two workloads of one name share no finding and no waiver', async () => {
  const inNamespace = (namespace, annotations) =>
    [workload(), service()].map((each) => ({ ...each, metadata: { ...each.metadata, namespace, annotations } }));
  const [shop, bank] = [inNamespace('shop', { 'no502.dev/waive-R-SHUT-K8S-X1': 'Agreed.' }), inNamespace('bank')];
  const manifests = [folderWith({ 'shop.yaml': toYaml(...shop), 'bank.yaml': toYaml(...bank) })];
  const prepared = await prepareScenario(parseScenario({ target: { manifests } }), openClusters({}));
  const [ofShop, ofBank] = ['shop', 'bank'].map((each) => manifestEvidence([prepared], `${each}/deployment/web`));
  expect([[...ofShop.waivers.keys()], [...ofBank.waivers.keys()]]).toEqual([['R-SHUT-K8S-X1'], []]);
  expect(ofShop.findings.get('R-SHUT-K8S-X1')).toContain('shop.yaml');
  expect(ofBank.findings.get('R-SHUT-K8S-X1')).toContain('bank.yaml');

  const names = prepared.workloads.map((each) => {
    const timeline = new Recording();
    recordPlan(each, prepared, timeline);
    return nameOf({ timeline });
  });
  expect(names).toEqual(['bank/deployment/web', 'shop/deployment/web']);
});
