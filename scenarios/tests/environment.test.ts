import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test, vi } from 'vitest';
import { argsOf } from './testing/cases.ts';
import { causesOf, no502, scratch, start } from './testing/cli.ts';
import { getJson, kubectl, warmName } from './testing/cluster.ts';

const [soundFile, ...flags] = argsOf('sound-node');
const sound = readFileSync(soundFile, 'utf8');
const verify = (text, ...more) => no502(['verify', '-', ...flags, ...more], { stdin: 'pipe', input: text });
const inContainer = (yaml) => sound.replace('        ports:\n', `        ${yaml}\n        ports:\n`);

test.concurrent('a pod that cannot be scheduled is the environment’s failure', async () => {
  const run = await verify(inContainer('resources: { requests: { cpu: 4000 } }'));
  expect([run.exitCode, ...causesOf(run)], run.stderr).toEqual([4, 'environment']);
  expect(run.scenario.causes[0].evidence).toMatch(/cannot be scheduled.*Insufficient cpu/);
});

test.concurrent('an image that cannot be pulled is named', async () => {
  const run = await verify(sound, '--image', 'lab/node:24=localhost:1/absent:1');
  expect(run.exitCode, run.stderr).toBe(4);
  expect(run.scenario.causes[0].evidence).toContain('localhost:1/absent:1 is not in Docker');
});

test('an image for another architecture is named', async () => {
  const image = `no502-test-foreign:${process.pid}`;
  await execa('docker', ['import', '--platform=linux/s390x', '-', image], { input: new Uint8Array(1024) });
  onTestFinished(() => execa('docker', ['rmi', image]));
  const run = await verify(sound, '--to-image', image);
  expect(run.exitCode, run.stderr).toBe(4);
  expect(run.scenario.causes[0].evidence).toContain('architecture s390x');
});

test.concurrent('a field that Kubernetes refuses is bad input, at its line', async () => {
  const text = inContainer('preStop: {}');
  const line = text.split('\n').findIndex((each) => each.includes('preStop: {}')) + 1;
  const run = await verify(text);
  expect(run.exitCode, run.stderr).toBe(2);
  expect(run.stderr).toMatch(new RegExp(`<stdin>:${line}: .*unknown field`));
});

test.concurrent('objects reach the server whole, dependencies first, and an interrupt removes them', async () => {
  const namespace = `whole-${process.pid}`;
  const folder = scratch();
  const from = [{ podSelector: {} }];
  const policy = {
    apiVersion: 'networking.k8s.io/v1',
    kind: 'NetworkPolicy',
    metadata: { name: 'web', namespace },
    spec: { podSelector: {}, ingress: [{ from }] },
  };
  const placed = sound.replaceAll('metadata:\n  name: web', `metadata:\n  namespace: ${namespace}\n  name: web`);
  mkdirSync(join(folder, 'app'));
  writeFileSync(join(folder, 'app/web.yaml'), placed);
  writeFileSync(join(folder, 'app/policy.json'), JSON.stringify(policy));
  writeFileSync(join(folder, 'other.yaml'), placed.replaceAll('web', 'other'));

  const run = start(['verify', join(folder, 'app'), '--with', join(folder, 'other.yaml'), ...flags]);
  await run.reached('rollout');
  const found = (await getJson(warmName(), ['--namespace', namespace, 'networkpolicy/web', 'deployment/other'])).items;
  run.kill('SIGINT');

  expect(found[0].spec.ingress).toEqual([{ from }]);
  expect([found[1].status.readyReplicas, found[1].metadata.generation]).toEqual([2, 1]);
  expect(await run.done).toMatchObject({ exitCode: 130, json: { verdict: 'inconclusive' } });
  expect((await getJson(warmName(), ['namespaces'])).items.map(({ metadata }) => metadata.name)).not.toContain(
    namespace,
  );
});

test.concurrent('a namespace that was there before is left as it was', async ({ onTestFinished }) => {
  const namespace = `existing-${process.pid}`;
  const inIt = (args) => kubectl(warmName(), ['--namespace', namespace, ...args]);
  await inIt(['create', 'namespace', namespace]);
  onTestFinished(() => inIt(['delete', 'namespace', namespace, '--wait=false']));
  await inIt(['create', 'configmap', 'theirs']);
  const contents = async () =>
    (
      await getJson(warmName(), ['--namespace', namespace, 'all,configmaps,serviceaccounts,pvc,networkpolicies'])
    ).items.map(({ metadata: { name, uid, labels }, automountServiceAccountToken }) => ({
      name,
      uid,
      labels,
      automountServiceAccountToken,
    }));
  await vi.waitFor(async () => expect(await contents()).toHaveLength(3), 10_000);
  const before = await contents();
  const metadata = (name) => ({ name, namespace });
  const claims = { accessModes: ['ReadWriteOnce'], resources: { requests: { storage: '1Mi' } } };
  const labels = { app: 'store' };
  const more = [
    { apiVersion: 'v1', kind: 'ServiceAccount', metadata: metadata('default'), automountServiceAccountToken: false },
    {
      apiVersion: 'networking.k8s.io/v1',
      kind: 'NetworkPolicy',
      metadata: metadata('deny'),
      spec: { podSelector: {} },
    },
    {
      apiVersion: 'apps/v1',
      kind: 'StatefulSet',
      metadata: metadata('store'),
      spec: {
        selector: { matchLabels: labels },
        template: {
          metadata: { labels },
          spec: { containers: [{ name: 'app', image: 'lab/node:24', command: ['sleep', '600'] }] },
        },
        volumeClaimTemplates: [{ metadata: { name: 'data' }, spec: claims }],
      },
    },
  ];
  const placed = sound.replaceAll('metadata:\n  name: web', `metadata:\n  namespace: ${namespace}\n  name: web`);
  const run = await verify([placed, ...more.map((each) => JSON.stringify(each))].join('\n---\n'), '--workload', 'web');

  expect(run.exitCode, run.stderr).toBe(0);
  await vi.waitFor(async () => expect(await contents()).toEqual(before), { timeout: 60_000, interval: 500 });
});

test.concurrent('a Secret that a Job makes is waited for', async () => {
  const needs = inContainer('envFrom: [{ secretRef: { name: made-later } }]');
  const run = await verify(`${needs}\n---\n${readFileSync('scenarios/tests/testing/makes-secret.yaml', 'utf8')}`);
  expect(run.exitCode, run.stderr).toBe(0);
});
