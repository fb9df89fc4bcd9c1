import { join } from 'node:path';
import { Ajv } from 'ajv';
import { afterEach, expect, test, vi } from 'vitest';
import { folderWith } from '../manifests/testing/folder.ts';
import { standard } from '../policy/standard.ts';
import { InputError } from '../support/errors.ts';
import { packagePath } from '../support/package.ts';
import { readSettings } from './read.ts';
import { settingsJsonSchema } from './schema.ts';

afterEach(() => void vi.unstubAllEnvs());

async function read(files, only?) {
  const folder = folderWith(files);
  return { folder, ...(await readSettings(join(folder, 'no502.yaml'), only)) };
}

test.for([{}, { 'no502.yaml': '# nothing yet' }])('with %j, the policy is the standard', async (files) => {
  expect((await read(files)).parsed.policy).toEqual(standard);
});

test('a file is laid over the one that it extends, and each takes paths from its own folder', async () => {
  const { parsed, folder } = await read({
    'company/base.yaml': `
      lag: aws-alb
      rate: 50
      target: { values: [values.yaml], exclude: [vendor], manifests: [theirs] }
      policy:
        sleep: 15s
        rules: { single-replica: error, sidecar-order: off }
        waivers: [{ workload: redis, reason: Theirs }]`,
    'no502.yaml': `
      extends: company/base.yaml
      rate: 100
      target: { manifests: [k8s], exclude: [old], from: "git:main" }
      policy:
        gracePeriod: 1m30s
        rules: { single-replica: warning }
        waivers: [{ workload: kafka, reason: Theirs }]`,
  });
  expect(parsed).toMatchObject({
    lag: 25_000,
    rate: 100,
    target: {
      manifests: [join(folder, 'k8s')],
      values: [join(folder, 'company/values.yaml')],
      exclude: ['old', 'vendor'],
      from: ['git:main'],
    },
    policy: {
      sleepSeconds: 15,
      graceSeconds: 90,
      rules: { 'single-replica': 'warning', 'sidecar-order': 'off' },
      waivers: [{ workload: 'kafka' }, { workload: 'redis' }],
    },
  });
});

test('a base that two files share is read once, before both', async () => {
  const { parsed } = await read({
    'no502.yaml': 'extends: [a.yaml, b.yaml]',
    'a.yaml': 'extends: base.yaml\nlag: 2s',
    'b.yaml': 'extends: base.yaml',
    'base.yaml': 'lag: 1s',
  });
  expect(parsed.lag).toBe(2000);
});

const waiver = 'policy:\n  waivers:\n    - { workload: a, reason: b }\n';

test.for([
  ['lag: 1s\nlagg: 2s', '', 'no502.yaml:2: lagg: there is no such field'],
  ['faults: [rollout]', '', 'no502.yaml:1: faults: there is no such field'],
  ['target:\n  live: deployment/web', '', 'no502.yaml:2: target.live: there is no such field'],
  ['traffic:\n  - path: /a\n  - path: b', '', 'no502.yaml:3: traffic[1].path: a path starts with /'],
  ['policy:\n  rules:\n    single-replcia: off', '', 'no502.yaml:3: policy.rules.single-replcia'],
  ['policy:\n  rules:\n    single-replica: fatal', '', 'no502.yaml:3: policy.rules.single-replica: expected one of'],
  ['policy:\n  sleep: 1.5s', '', 'no502.yaml:2: policy.sleep: expected whole seconds'],
  ['policy:\n  sleep: 0', '', 'no502.yaml:2: policy.sleep: expected 1 s or more'],
  ['policy:\n  sleep: 51s', '', 'no502.yaml:1: policy: a sleep of 51 s needs a gracePeriod of 61 s or more'],
  ['policy:\n  gate: warnings', '', 'no502.yaml:2: policy.gate: expected one of'],
  ['lag: 1s\nlag: 2s', '', 'no502.yaml:2: cannot read this as YAML: this key is written twice'],
  ['- a', '', 'no502.yaml:1: expected a mapping'],
  ['lag: 1s\n---\nlag: 2s', '', 'no502.yaml:3: settings are one document'],
  ['lag: 1s\nurl: ${NO502_UNSET}', '', 'no502.yaml:2: url: the environment variable NO502_UNSET is not set'],
  ['lag: 1s\nextends: absent.yaml', '', 'no502.yaml:2: extends: there is no file'],
  ['extends: [1]', '', 'no502.yaml:1: extends: expected a path'],
  ['extends: no502.yaml', '', 'no502.yaml:1: extends: these files extend one another in a circle'],
  ['extends: base.yaml', '\nextends: no502.yaml', 'base.yaml:2: extends: these files extend one another in a circle'],
  ['extends: base.yaml\npolicy: { sleep: 5s }', 'policy:\n  gate: none', 'base.yaml:2: policy.gate'],
  [`extends: base.yaml\n${waiver}`, `${waiver}    - { workload: c }`, 'base.yaml:4: policy.waivers[1].reason'],
])('refuses %j over %j', async ([own, base, message]) => {
  const reading = read({ 'no502.yaml': own, 'base.yaml': base });
  await expect(reading).rejects.toThrow(InputError);
  await expect(reading).rejects.toThrow(message);
});

test('manifests that are not there are cited at their line', async () => {
  const { manifests } = await read({ 'no502.yaml': 'target:\n  manifests:\n    - .\n    - k9s' });
  expect(manifests).toThrow(/no502.yaml:4: target.manifests\[1]: there is no file or folder/);
});

test('a variable is filled in and kept secret, and is not needed by a command that has no use for it', async () => {
  const files = { 'no502.yaml': 'lag: 1s\ntraffic: [{ headers: { x-key: "${NO502_KEY}" } }]' };
  expect((await read(files, ['lag'])).parsed.lag).toBe(1000);
  await expect(read({ 'no502.yaml': 'lagg: 1s' }, ['lag'])).rejects.toThrow('no such field');
  vi.stubEnv('NO502_KEY', 'hunter2');
  expect((await read(files)).written).toMatchObject({
    traffic: [{ headers: { 'x-key': 'hunter2' } }],
    secrets: ['hunter2'],
  });
});

test('the published schema is the current one', async () => {
  await expect(`${JSON.stringify(settingsJsonSchema(), null, 2)}\n`).toMatchFileSnapshot(
    packagePath('settings.schema.json'),
  );
  const isValid = new Ajv({ strict: false, validateFormats: false }).compile(settingsJsonSchema());
  const policies = [{ sleep: '5s', rules: { 'single-replica': 'off' } }, { rules: { none: 'off' } }];
  expect(policies.map((policy) => isValid({ extends: 'a.yaml', policy }))).toEqual([true, false]);
});
