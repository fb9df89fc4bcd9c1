import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { object, service, toYaml, workload } from '../manifests/testing/objects.ts';
import { parseScenario } from '../scenario/parse.ts';
import { prepareScenario } from './prepare.ts';
import { openClusters, runScenarios } from './suite.ts';

function prepare(objects, { target, ...fields } = {}) {
  const manifests = [join(folderWith({ 'app.yaml': toYaml(...objects) }), 'app.yaml')];
  return prepareScenario(parseScenario({ target: { manifests, ...target }, ...fields }), openClusters({}));
}

const misspelt = service({ app: 'wbe' });
const metrics = service({ name: 'web-metrics', app: 'web', ports: [{ name: 'metrics', port: 9090 }] });
const api = [workload({ name: 'api' }), service({ name: 'api' })];

test.for([
  ['a selector that matches nothing', [workload(), misspelt], {}, /app.yaml:\d+: .*app=wbe.*app=web.*--exits-only/],
  ['the same beside a Service for metrics', [workload(), misspelt, metrics], {}, /selects no pod/],
  ['the same beside another workload', [workload(), misspelt, ...api], {}, /--workload/],
  [
    'a path with no Service',
    [workload()],
    { traffic: [{ path: '/a' }] },
    /no Service selects Deployment web.*--exits-only/,
  ],
  ['a URL with no Service', [workload()], { url: 'http://shop.test' }, /cannot be sent/],
  ['bulk load with no Service', [workload()], { load: 10 }, /cannot be sent/],
  [
    'a body to expect of a stream',
    [workload(), service()],
    { traffic: [{ protocol: 'sse', expectBody: 'a' }] },
    /--expect-body/,
  ],
])('%s is refused', async ([, objects, fields, message]) => {
  await expect(prepare(objects, fields)).rejects.toMatchObject({
    name: 'InputError',
    message: expect.stringMatching(message),
  });
});

const rollout = object('argoproj.io/v1alpha1', 'Rollout', 'b', { template: { metadata: { labels: { app: 'wbe' } } } });

test.for([
  ['a worker', [workload()], {}, false],
  [
    '--exits-only with a misspelt selector',
    [workload(), misspelt],
    { exitsOnly: true, traffic: [{ path: '/a' }] },
    false,
  ],
  ['--exits-only with a Service', [workload(), service()], { exitsOnly: true }, false],
  ["a Service for another kind's pods", [workload(), misspelt, rollout], {}, false],
  ['a Service for a part that is switched off', [...api, misspelt], {}, true],
])('%s is taken', async ([, objects, fields, hasService]) => {
  expect((await prepare(objects, fields)).workloads[0].target.service !== undefined).toBe(hasService);
});

test('no scenario is no pass', async () => {
  await expect(runScenarios([])).rejects.toThrow('There is no scenario');
});
