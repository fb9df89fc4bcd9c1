import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { InputError } from '../../support/errors.ts';
import { isPatch } from '../kinds.ts';
import { parseManifests, readManifests } from './read.ts';
import { folderWith } from '../testing/folder.ts';
import { manifestsOf, object, service, toYaml, workload } from '../testing/objects.ts';

const both = [workload(), service()];
const yaml = toYaml(...both);
const objectsIn = async (...inputs) => (await readManifests(inputs)).map((manifest) => manifest.object);
const typedList = ({ apiVersion, kind, ...item }) => ({ apiVersion, kind: `${kind}List`, items: [item] });

test.each([
  ['CRLF', yaml.replaceAll('\n', '\r\n')],
  ['a byte order mark', `\uFEFF${yaml}`],
  ['UTF-16, as PowerShell writes it', Buffer.from(`\uFEFF${yaml}`, 'utf16le')],
  ['empty documents', `---\n# nothing\n---\n${yaml}---\n`],
  ['a JSON array', JSON.stringify(both)],
  ['a List', toYaml({ apiVersion: 'v1', kind: 'List', items: both })],
  ['typed lists', toYaml(...both.map(typedList))],
  ['an object repeated word for word', toYaml(...both, service())],
])('reads %s', async (_, content) => {
  expect(await objectsIn(join(folderWith({ 'a.yaml': content }), 'a.yaml'))).toEqual(both);
});

test('reads a folder in order and in depth, each file once, and passes over what is not a manifest', async () => {
  const folder = folderWith({
    'b/service.YML': toYaml(service()),
    'a.json': JSON.stringify(workload()),
    'README.md': 'apiVersion: v1',
    'values.yaml': 'kind: Deployment\nreplicas: 2',
    'tsconfig.json': '{ /* not JSON */ "a": }',
    'kind.yaml': 'apiVersion: kind.x-k8s.io/v1alpha4\nkind: Cluster',
    '.github/a.yaml': 'apiVersion: [',
  });
  symlinkSync(folder, join(folder, 'loop'));
  expect(await objectsIn(folder, join(folder, 'a.json'))).toEqual(both);
});

test.each([
  ['apiVersion: v1\nkind: [Service\nmetadata: {}', 'bad.yaml:3: cannot read'],
  ['kind: Service\nmetadata: {name: a}', 'bad.yaml:1: apiVersion is missing'],
  ['apiVersion: v1\nkind: Service\nmetdata: {name: a}', 'bad.yaml:1: metadata is missing'],
  [`${toYaml(service({ name: 'a' }))}---\nstray: 1`, 'bad.yaml:12: this is not a Kubernetes object'],
  [toYaml(service({ type: 'NodePort' })), /bad.yaml:1: Service web is also defined, differently, at .*a.yaml:\d+/],
])('never drops a broken manifest from a folder: %#', async (text, message) => {
  const reading = readManifests([folderWith({ 'a.yaml': yaml, 'bad.yaml': text })]);
  await expect(reading).rejects.toThrow(InputError);
  await expect(reading).rejects.toThrow(message);
});

test('refuses input that is absent, empty or too large', async () => {
  const folder = folderWith({ 'empty.yaml': '', 'data.json': ' '.repeat(17 << 20) });
  await expect(readManifests([join(folder, 'absent')])).rejects.toThrow('absent: no such file or folder');
  await expect(readManifests([folder])).rejects.toThrow('No Kubernetes objects in');
  await expect(readManifests([join(folder, 'data.json')])).rejects.toThrow('larger than 16 MB');
  await expect(readManifests([folder], { set: ['a=1'] })).rejects.toThrow('are for Helm charts');
});

test('standard input can be read twice', () => {
  const script = `const { readManifests } = await import(${JSON.stringify(import.meta.resolve('./read.ts'))});
    for (const time of [1, 2]) console.log((await readManifests(['-'])).map(({ file }) => file).join());`;
  const output = execFileSync(process.execPath, ['--input-type=module', '-e', script], {
    input: yaml,
    encoding: 'utf8',
  });
  expect(output).toBe('<stdin>,<stdin>\n'.repeat(2));
});

test.each([
  [workload({ spec: { replicas: '3' } }), 'spec.replicas must be a whole number, 0 or more: remove the quotes'],
  [workload({ spec: { replicas: '${REPLICAS}' } }), 'holds a placeholder'],
  [workload({ container: { image: 'app:${TAG}' } }), /app.yaml:\d+: .*image holds a placeholder.*unrendered template/],
  [workload({ container: { image: '$IMAGE' } }), 'unrendered template'],
  [service({ metadata: { namespace: '${NAMESPACE}' } }), 'app.yaml:5: metadata.namespace holds a placeholder'],
  [workload({ pod: { terminationGracePeriodSeconds: -1 } }), 'terminationGracePeriodSeconds must be a whole number'],
  [workload({ pod: { containers: { name: 'app' } } }), 'spec.template.spec.containers must be a list'],
  [workload({ pod: { containers: [null] } }), 'containers[0] must be a mapping'],
  [
    workload({ container: { env: [{ name: 'PIN', value: 4711 }] } }),
    /env\[0].value must be text, and YAML reads it as a number: put it in quotes.$/,
  ],
  [workload({ spec: { strategy: { rollingUpdate: { maxSurge: 'half' } } } }), 'a whole number or a percentage'],
  [service({ ports: [{ port: 70_000 }] }), 'spec.ports[0].port must be a port number'],
  [{ ...service(), kind: 'service' }, 'app.yaml:2: kind is misspelt'],
  [workload({ kind: 'Deploymnet' }), 'app.yaml:2: kind is misspelt'],
  [{ ...workload(), apiVersion: 'extensions/v1beta1' }, 'app.yaml:1: apiVersion must be apps/v1'],
  [service({ name: '' }), 'app.yaml:4: metadata.name is missing'],
  [service({ name: '{{ .Release.Name }}' }), 'metadata.name holds a placeholder'],
])('names a field of the wrong type: %#', (broken, message) => {
  expect(() => manifestsOf(broken)).toThrow(message);
});

test('keeps unknown fields and an explicit 0, and takes null as absent', () => {
  const [{ object: read }] = manifestsOf(workload({ spec: { replicas: 0, strategy: null, novel: { from: null } } }));
  expect(read).toEqual(workload({ spec: { replicas: 0, novel: { from: null } } }));
});

test('does not take a custom resource for the kind whose name it shares', () => {
  const knative = object('serving.knative.dev/v1', 'Service', 'web', { ports: 'any' });
  expect(manifestsOf(knative)[0].object).toEqual(knative);
});

test('tells a partial patch from a workload', () => {
  const patches = [
    object('apps/v1', 'Deployment', 'web', { replicas: 3 }),
    workload({ container: { image: undefined } }),
  ];
  expect(manifestsOf(workload(), service(), ...patches).map(isPatch)).toEqual([false, false, true, true]);
});

test('lines lead into the items of a list', () => {
  const text = 'kind: List\nitems:\n- apiVersion: v1\n  kind: Secret\n  metadata:\n    name: a';
  expect(parseManifests(text, 'a.yaml')[0].lineOf(['metadata', 'name'])).toBe(6);
});
