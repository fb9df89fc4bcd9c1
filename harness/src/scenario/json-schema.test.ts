import { readFileSync } from 'node:fs';
import { Ajv } from 'ajv';
import { expect, test } from 'vitest';
import { parseYaml } from '../manifests/read/yaml.ts';
import { packagePath } from '../support/package.ts';
import { scenarioJsonSchema } from './json-schema.ts';
import { parseScenario } from './parse.ts';

const isValid = new Ajv({ strict: false, validateFormats: false }).compile(scenarioJsonSchema());
const target = { manifests: ['k8s'] };

test('the published schema is the current one', async () => {
  await expect(`${JSON.stringify(scenarioJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    packagePath('scenario.schema.json'),
  );
});

test("it accepts the protocols' scenarios", () => {
  const file = packagePath('scenarios/protocols/scenarios.yaml');
  expect(new Set(parseYaml(readFileSync(file, 'utf8'), file).map(({ value }) => isValid(value)))).toEqual(
    new Set([true]),
  );
});

test.for([
  { faults: ['rollout', { deletePod: { count: 2 } }, { randomMix: { duration: '30s', seed: 1 } }] },
  { lag: 4, limits: { shutdown: '25s' }, traffic: [{ headers: { 'x-try': 1 }, body: { sku: ['A'] } }] },
  { ledger: { write: { path: '/put/{{key}}' }, read: '/get/{{key}}' } },
])('it accepts %j, as no502 does', (fields) => {
  expect(isValid({ target, ...fields })).toBe(true);
  expect(parseScenario({ target, ...fields })).toHaveProperty('target');
});

test.for([
  { target: undefined },
  { target: { manifests: 'k8s' } },
  { fautls: [] },
  { faults: ['explode'] },
  { faults: [{ rollout: { imag: 'web:2' } }] },
  { rate: -1 },
  { traffic: [{ path: 'orders' }] },
  { traffic: [{ protocol: 'ftp' }] },
  { expect: { cause: 'missing-evidence' } },
])('it refuses %j, as no502 does', (fields) => {
  expect(isValid({ target, ...fields })).toBe(false);
  expect(() => parseScenario({ target, ...fields })).toThrow(expect.objectContaining({ name: 'InputError' }));
});

test('its patterns accept what no502 accepts, in any case', () => {
  expect(isValid({ target: { ...target, shutdownMetric: 'App_seconds' }, traffic: [{ method: 'POST' }] })).toBe(true);
});
