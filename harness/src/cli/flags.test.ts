import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { parseScenario } from '../scenario/parse.ts';
import { scenarioOfFlags, wholeNumber, withFlags } from './flags.ts';

const of = (flags) => scenarioOfFlags({ manifests: ['k8s'] }, flags);

test('flags write a scenario', () => {
  const body = `@${join(folderWith({ 'b.json': '{"a":1}' }), 'b.json')}`;
  const scenario = of({
    port: 'http',
    replicas: '3',
    image: ['a:1=b:2'],
    header: ['X-At: 12:30'],
    body,
    expectStatus: ['2xx, 404'],
    lag: '1.5',
    toImage: 'web:2',
    agents: '2',
  });
  expect(scenario).toMatchObject({
    target: { port: 'http', replicas: 3, images: { 'a:1': 'b:2' } },
    traffic: [{ headers: { 'X-At': '12:30' }, body: '{"a":1}', expectStatus: { length: 101, 100: 404 } }],
    faults: [{ images: ['web:2'] }, {}],
    lag: 1500,
    agents: { count: 2 },
  });
});

test("a header is added to each of a scenario's requests, and a path replaces them", () => {
  const scenario = { rate: 5, traffic: [{ path: '/a', headers: { a: '1' } }, { path: '/b' }] };
  expect(withFlags(scenario, { header: ['b: 2'] })).toMatchObject({
    rate: 5,
    traffic: [
      { path: '/a', headers: { a: '1', b: '2' } },
      { path: '/b', headers: { b: '2' } },
    ],
  });
  expect(withFlags(scenario, { path: '/c' }).traffic).toEqual([{ path: '/c' }]);
});

test("--to-image keeps a scenario's own faults", () => {
  const faultsOf = (faults) =>
    parseScenario(withFlags({ target: { manifests: ['k8s'] }, faults }, { toImage: 'web:2' })).faults.map(
      ({ name, endsOn = '' }) => `${name} ${endsOn}`.trim(),
    );
  expect(faultsOf(['evict'])).toEqual(['rollout web:2', 'eviction']);
  expect(faultsOf(['evict', 'rollout', 'rollout'])).toEqual(['eviction', 'rollout web:2', 'rollout']);
});

test.for<[string, object]>([
  ['--rate', { rate: 'fast' }],
  ['--replicas', { replicas: '1.5' }],
  ['--port', { port: '70000' }],
  ['--path', { path: 'orders' }],
  ['--lag', { lag: '-1' }],
  ['--request-timeout', { requestTimeout: '0' }],
  ['--expect-status', { expectStatus: ['ok'] }],
  ['--header', { header: ['Bearer s3cret'] }],
  ['--header', { header: ['a: s3cret\nb: c'] }],
  ['--image', { image: ['web'] }],
  ['--to-image', { toImage: '' }],
  ['--allow-exit-code', { allowExitCode: ['2,x'] }],
  ['--expect-body', { expectBody: '' }],
  ['--agents', { agents: '0' }],
  ['--agent-image', { agentImage: '' }],
  ['--body', { body: '@no-such-file' }],
])('a mistake in %s names the flag, and no secret', ([flag, flags]) => {
  expect(() => of(flags)).toThrow(new RegExp(`^${flag}[: ](?!.*s3cret)`, 's'));
});

test('a whole number has a floor', () => {
  expect(wholeNumber('--seed', '0', 0)).toBe(0);
  for (const text of ['0', '1.5', ''])
    expect(() => wholeNumber('--jobs', text)).toThrow('--jobs: expected a whole number');
});
