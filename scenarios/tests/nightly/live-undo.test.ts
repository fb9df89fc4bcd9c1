import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { load, loadAll } from 'js-yaml';
import { expect, test, vi } from 'vitest';
import { applyPatch } from '../../../harness/src/manifests/edit/patch.ts';
import { argsOf } from '../testing/cases.ts';
import { no502, scratch, start } from '../testing/cli.ts';
import { getJson, kubectl } from '../testing/cluster.ts';
import { existingCluster } from '../testing/existing-cluster.ts';

const { cluster, under } = existingCluster('undo');
const image = process.env.NO502_IMAGE_NODE ?? 'node:24-slim';
const [deployment, ...others] = loadAll(readFileSync(argsOf('sound-node')[0], 'utf8').replace('lab/node:24', image));
const inApp = (fields) => ({ spec: { template: { spec: { containers: [{ name: 'app', ...fields }] } } } });
const statefulSet = (spec = {}) => ({ kind: 'StatefulSet', spec: { strategy: null, serviceName: 'web', ...spec } });
let count = 0;

/** A live workload in a namespace of its own, applied on the server's side as GitOps tools do. */
async function liveWorkload(patch = {}, ...more) {
  const namespace = `live-${++count}`;
  const object = applyPatch(
    applyPatch(deployment, inApp({ env: [{ name: 'DB_PASSWORD', value: 'ZQlive20' }] })),
    patch,
  );
  const name = `${object.kind.toLowerCase()}/web`;
  const inIt = (args, input?) => kubectl(cluster, ['--namespace', namespace, ...args], input);
  const apply = (...items) =>
    inIt(
      ['apply', '--server-side', '--field-manager=gitops', '--filename=-'],
      JSON.stringify({ apiVersion: 'v1', kind: 'List', items }),
    );
  const get = (what = name) => getJson(cluster, ['--namespace', namespace, what, '--show-managed-fields']);
  await inIt(['create', 'namespace', namespace]);
  await apply(object, ...others, ...more);
  const options = await under('live', namespace);
  await inIt(['wait', name, '--for=jsonpath={.status.readyReplicas}=2', '--timeout=90s']);
  const { spec } = await get();
  const where = ['--context', 'test', '--namespace', namespace];

  /** Starts a scenario, and gives it once it has changed the workload. */
  async function disturb(fields = {}) {
    const file = join(scratch(), 'live.json');
    writeFileSync(file, JSON.stringify({ lag: '1s', rate: 30, ...fields, target: { live: name, ...fields.target } }));
    const run = start(['run', file, ...where, '--yes'], options);
    await run.reached('(rollout|scaling)');
    await vi.waitFor(async () => expect((await get()).spec).not.toEqual(spec), 10_000);
    return run;
  }
  const ownPods = async () => (await get('pods')).items.filter(({ metadata }) => metadata.ownerReferences);
  return {
    name,
    object,
    spec,
    inIt,
    apply,
    get,
    disturb,
    ownPods,
    cleanup: () => no502(['cleanup', ...where], options),
  };
}

const changes = {
  changed: ['set', 'env', 'deployment/web', 'VERSION=2'],
  scaled: ['scale', 'deployment/web', '--replicas=3'],
};

test.concurrent.for(Object.keys(changes))(
  'a workload that someone %s during the run keeps their change',
  async (how) => {
    const web = await liveWorkload();
    const run = await web.disturb({ target: { patch: { spec: { minReadySeconds: 1 } } } });
    await web.inIt(changes[how]);
    const theirs = (await web.get()).spec;
    const { exitCode, stderr, scenario } = await run.done;

    expect([exitCode, scenario.causes[0].evidence], stderr).toEqual([
      3,
      expect.stringContaining(`Someone else ${how}`),
    ]);
    const { spec } = await web.get();
    expect([spec.replicas, spec.template.spec, spec.minReadySeconds]).toEqual([
      theirs.replicas,
      theirs.template.spec,
      undefined,
    ]);
  },
);

test.concurrent('a workload that someone deletes stays deleted', async () => {
  const web = await liveWorkload();
  const run = await web.disturb();
  await web.inIt(['delete', web.name]);
  const { exitCode, stderr } = await run.done;
  expect([exitCode, (await web.get('deployments')).items], stderr).toEqual([3, []]);
});

test.concurrent('cleanup keeps a later deploy, and finds an old env that it never stored', async () => {
  const web = await liveWorkload();
  const run = await web.disturb({ target: { patch: inApp({ env: [{ name: 'DB_PASSWORD', value: 'ZQtest21' }] }) } });
  run.kill('SIGKILL');
  await run.done;
  const notes = (await web.get('configmaps')).items.map(({ data }) => data?.['undo.json']).join();
  await web.inIt([
    'patch',
    web.name,
    '--patch',
    JSON.stringify(applyPatch(inApp({ args: ['v2'] }), { spec: { replicas: 3 } })),
  ]);
  const { exitCode, stderr } = await web.cleanup();

  expect(notes).toContain('withheld');
  expect(notes).not.toMatch(/ZQ[a-z]+\d/);
  expect(exitCode, stderr).toBe(0);
  expect((await web.get()).spec).toMatchObject({
    ...inApp({ args: ['v2'], env: [{ value: 'ZQlive20' }] }).spec,
    replicas: 3,
  });
});

test.concurrent('afterwards no502 owns no field, and a server-side apply of another image does not conflict', async () => {
  const web = await liveWorkload();
  const run = await web.disturb({ toImage: 'lab/workbench:1' });
  run.kill('SIGINT');
  await run.done;
  const { metadata, spec } = await web.get();
  expect([spec, metadata.managedFields.some(({ manager }) => manager === 'no502')]).toEqual([web.spec, false]);
  await expect(web.apply(applyPatch(web.object, inApp({ image: 'web:2' })))).resolves.toContain('serverside-applied');
});

test.concurrent.for([
  ['RollingUpdate', { toImage: 'lab/workbench:1', readyTimeout: '15s' }, 1],
  ['OnDelete', { faults: ['rollout'], target: { patch: inApp({ args: ['test'] }) } }, 0],
])('a StatefulSet under %s is left with no test pod', async ([type, fields, expected]) => {
  const web = await liveWorkload(statefulSet({ updateStrategy: { type } }));
  const { exitCode, stderr } = await (await web.disturb(fields)).done;
  expect(exitCode, stderr).toBe(expected);
  const pods = (await web.ownPods()).map(({ spec, status }) => [
    spec.containers[0].image,
    spec.containers[0].args,
    status.containerStatuses[0].ready,
  ]);
  expect(pods).toEqual([
    [image, undefined, true],
    [image, undefined, true],
  ]);
});

test.concurrent('replicas under an autoscaler are put back', async () => {
  const autoscaler = load(`{ apiVersion: autoscaling/v2, kind: HorizontalPodAutoscaler, metadata: { name: web },
    spec: { minReplicas: 1, maxReplicas: 9, scaleTargetRef: { apiVersion: apps/v1, kind: Deployment, name: web } } }`);
  const web = await liveWorkload({}, autoscaler);
  const run = await web.disturb({ faults: [{ scale: { to: 4 } }] });
  run.kill('SIGINT');
  await run.done;
  expect((await web.get()).spec.replicas).toBe(2);
});

test.concurrent('a way back that fails is said loudly, and exits 4', async () => {
  const web = await liveWorkload();
  const run = await web.disturb({ readyTimeout: '8s' });
  await web.inIt(['delete', 'configmap', 'web']);
  await web.inIt(['delete', 'pods', '--selector=app=web', '--wait=false']);
  const { exitCode, stderr, scenario } = await run.done;
  expect([exitCode, scenario.undoFailed], stderr).toEqual([4, expect.stringContaining('WAS NOT PUT BACK')]);
});
