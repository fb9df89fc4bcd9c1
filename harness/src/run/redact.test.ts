import { expect, test } from 'vitest';
import { workload } from '../manifests/testing/objects.ts';
import { parseScenario } from '../scenario/parse.ts';
import { redactor, withoutSecrets } from './redact.ts';
import { inManifests, inScenario } from './secrets.ts';

const secret = {
  kind: 'Secret',
  data: { a: btoa('p@ss "word"!\n') },
  stringData: {
    b: 'line-one\r\nline-two',
    c: 'on',
    d: 'redact',
    url: 'postgres://app:in%40url@db/app',
    json: '{"db":{"apiKey":"in json"}}',
  },
};
const configMap = { kind: 'ConfigMap', data: { mode: 'public', 'app.ini': 'level = verbose\npassword = inifile' } };
const container = {
  env: Object.entries({ DB_PASSWORD: 'literal', LICENCE: 'x7Kq92mBv', NODE_ENV: 'production', TOKEN_TTL: '3600' }).map(
    ([name, value]) => ({ name, value }),
  ),
  args: ['--api-key', 'afterflag', '--secret=attached'],
  lifecycle: { preStop: { exec: { command: ['sh', '-c', 'curl -H "Authorization: Bearer hook0token" localhost'] } } },
  readinessProbe: { httpGet: { port: 80, httpHeaders: [{ name: 'Authorization', value: 'Bearer probetoken' }] } },
};
const scenario = parseScenario({
  target: { manifests: ['k8s'], set: ['db.password=fromset'] },
  url: 'https://shop.example.com/?token=urlquery',
  traffic: [
    {
      path: '/a?key=inquery',
      headers: { a: 'Bearer token-123', b: 'a=1; id=cookie-456' },
      body: { user: { password: 'inbody' } },
    },
    { headers: { authorization: `Basic ${btoa('admin:basicpass')}` }, body: 'user=me&pwd=inform' },
  ],
});
const manifests = [secret, configMap, workload({ container })].map((object) => ({ object }));
const redact = redactor([...inManifests(manifests), ...inScenario(scenario)]);

test.for([
  'p@ss "word"!',
  String.raw`p@ss \"word\"!`,
  'p%40ss%20%22word%22!',
  'p%40ss+%22word%22%21',
  secret.data.a,
  btoa('line-two'),
  'line-two',
  'in%40url',
  'in@url',
  'in json',
  'inifile',
  'literal',
  'x7Kq92mBv',
  'afterflag',
  'attached',
  'hook0token',
  'probetoken',
  'fromset',
  'urlquery',
  'inquery',
  'Bearer token-123',
  'token-123',
  'cookie-456',
  'inbody',
  'basicpass',
  'inform',
])('%s is hidden', (value) => {
  expect(redact(`<${value}>`)).toBe('<[redacted]>');
});

test('settings and other text stay', () => {
  const line = 'listening on a public port, verbose, in production for 3600 s';
  expect(redact(line)).toBe(line);
});

test.for([
  [['-H', 'a: 1', '--header=b:2', '-Hc: 3'], '-H a: [redacted] --header=b:[redacted] -Hc: [redacted]'],
  [['--set', 'a=1', '-e', 'B=2', '--image', 'x=web:2'], '--set a=[redacted] -e B=[redacted] --image x=web:2'],
  [['--body', 'a', '--body=@file.json'], '--body [redacted] --body=@file.json'],
  [
    ['--path', '/a?b=1', '--url=https://me:pw@shop/?c'],
    '--path /a?[redacted] --url=https://[redacted]@shop/?[redacted]',
  ],
])('the command line %j is stored as %s', ([args, stored]) => {
  expect(withoutSecrets(args).join(' ')).toBe(stored);
});
