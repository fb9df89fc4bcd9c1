import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { argsOf } from '../../../../scenarios/tests/testing/cases.ts';
import { forms, mendable, needsMove } from '../../../../scenarios/tests/testing/forms.ts';
import { findingsOf } from '../../diagnosis/index.ts';
import { lint } from '../../lint/index.ts';
import { sleep, sound } from '../../lint/testing/sound.ts';
import { applyChanges } from '../../manifests/edit/apply-change.ts';
import { applyPatch } from '../../manifests/edit/patch.ts';
import { revisionsOf } from '../../manifests/edit/revision.ts';
import { readManifests } from '../../manifests/read/read.ts';
import { findTarget } from '../../manifests/target/target.ts';
import { folderWith } from '../../manifests/testing/folder.ts';
import { toYaml } from '../../manifests/testing/objects.ts';
import { recordedEntries } from '../../result/testing/recordings.ts';
import { Timeline } from '../../timeline/timeline.ts';
import { patchesOf } from './patches.ts';
import { propose } from './propose.ts';
import { parseScenario } from '../../scenario/parse.ts';
import { changeSources } from './sources.ts';

/** What `tune` would make of the input `app` after a recorded run. */
async function planned(files, recording, { values = [], set = [] } = {}) {
  const folder = folderWith(files);
  const options = parseScenario({
    target: { manifests: [join(folder, 'app')], values: values.map((file) => join(folder, file)), set },
  }).target;
  const read = () => readManifests(options.manifests, options);
  const written = await read();
  const target = findTarget(written);
  const proposal = propose({ written, target, lagMs: 3000 }, findingsOf(new Timeline(recordedEntries(recording))));
  const after = applyChanges(proposal.changes, target.workload, written);
  const revisions = revisionsOf(written, after);
  const input = { scenario: { target: options }, namespace: 'default', written, secrets: { redact: (text) => text } };
  const text = (file) => readFileSync(join(folder, file), 'utf8');
  return {
    ...proposal,
    folder,
    target,
    after,
    revisions,
    read,
    text,
    apply: (apply = true) => changeSources(revisions, input, apply),
  };
}

const specs = (manifests) => manifests.map(({ object }) => object.spec);
const ofCase = (name, form = 'file') => planned(forms[form](argsOf(name)[0]), name);

describe.for(Object.keys(forms))('from a %s', (form) => {
  test.for(mendable.filter((name) => form !== 'chart' || !needsMove.includes(name)))(
    '%s is edited into the proven objects, which lint accepts',
    async (name) => {
      const plan = await ofCase(name, form);
      expect(plan.obstacle).toBeUndefined();
      expect(await plan.apply()).toMatchObject({ byHand: [], diff: expect.stringContaining('\n+') });
      const manifests = await plan.read();
      expect(specs(manifests)).toEqual(specs(plan.after));
      expect(lint(manifests).findings.filter(({ severity }) => severity === 'error')).toEqual([]);
    },
  );
});

test.for(mendable)('the patch for %s gives the proven workload', async (name) => {
  const { revisions, target, after } = await ofCase(name);
  const [patch] = patchesOf(revisions, target.workload);
  const patched = applyPatch(target.workload.object, patch);
  if (patched.spec.template.spec.initContainers?.length === 0) delete patched.spec.template.spec.initContainers;
  expect(patched).toEqual(findTarget(after).workload.object);
});

test.for(['pool-closed-first', 'close-never-ends', 'exits-on-signal', 'broken-at-rest'])(
  '%s gets no patch',
  async (name) => {
    expect(await ofCase(name)).toMatchObject({
      changes: [],
      obstacle: expect.stringContaining('no change to the manifests'),
    });
  },
);

const plain = (change) => ({ 'app/app.yaml': toYaml(...sound(change)) });

test('a longer sleep and a longer grace period are never lowered', async () => {
  const change = { container: { lifecycle: sleep(40) }, pod: { terminationGracePeriodSeconds: 600 } };
  expect((await planned(plain(change), 'sound-node')).changes).toEqual([]);
  const { after } = await planned(plain(change), 'no-prestop');
  expect(specs(after)).toEqual(sound(change).map(({ spec }) => JSON.parse(JSON.stringify(spec))));
});

test('a waived rule changes nothing', async () => {
  const change = {
    container: { lifecycle: undefined },
    annotations: { 'no502.dev/waive-R-SHUT-K8S-X1': 'It waits itself' },
  };
  expect((await planned(plain(change), 'sound-node')).changes).toEqual([]);
});

test('a single replica is raised in its autoscaler, which the patches then name', async () => {
  const scaleTargetRef = { kind: 'Deployment', name: 'web' };
  const autoscaler = {
    apiVersion: 'autoscaling/v2',
    kind: 'HorizontalPodAutoscaler',
    metadata: { name: 'web' },
    spec: { scaleTargetRef, minReplicas: 1, maxReplicas: 1 },
  };
  const { revisions, target } = await planned(plain({ others: [autoscaler] }), 'single-replica');
  expect(patchesOf(revisions, target.workload)[1]).toEqual({ ...autoscaler, spec: { minReplicas: 2, maxReplicas: 2 } });
});

describe('an overlay', () => {
  test('is edited in the file that sets each field', async () => {
    const plan = await ofCase('single-replica', 'overlay');
    await plan.apply();
    expect(plan.text('app/kustomization.yaml')).toContain('count: 2');
    expect(plan.text('app/patch.yaml')).toContain('terminationGracePeriodSeconds: 60');
    expect(plan.text('base/app.yaml')).toMatch(/replicas: 1[^]*seconds: 10/);
    expect(plan.text('base/app.yaml')).not.toContain('terminationGracePeriodSeconds: 60');
  });

  test('gets a patch of its own when a JSON patch sets the field, and its base is left alone', async () => {
    const base = toYaml(...sound());
    const patch = '- { op: replace, path: /spec/template/spec/terminationGracePeriodSeconds, value: 12 }';
    const plan = await planned(
      {
        'base/app.yaml': base,
        'base/kustomization.yaml': 'resources: [app.yaml]\n',
        'app/kustomization.yaml': `resources: [../base]\nnamePrefix: prod-\npatches:\n  - target: { kind: Deployment }\n    patch: |\n      ${patch}\n`,
      },
      'sound-node',
    );
    expect((await plan.apply()).byHand).toEqual([]);
    expect(specs(await plan.read())).toEqual(specs(plan.after));
    expect(plan.text('base/app.yaml')).toBe(base);
  });
});

describe('a chart', () => {
  const chartOf = (template, values) => ({
    'app/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
    'app/values.yaml': values,
    'app/templates/app.yaml': template,
  });
  const counted = toYaml(...sound()).replace('replicas: 3', 'replicas: {{ .Values.replicaCount }}');

  test('gives the value to set, and edits nothing unless it is asked to', async () => {
    const plan = await planned(chartOf(counted, 'replicaCount: 1 # one will do\n'), 'single-replica');
    expect(await plan.apply(false)).toEqual({ values: { replicaCount: 2 }, byHand: [], diff: null });
    expect(plan.text('app/values.yaml')).toContain('1');
    await plan.apply();
    expect(plan.text('app/values.yaml')).toBe('replicaCount: 2 # one will do\n');
  });

  test("is edited in the user's own values, which outrank its defaults", async () => {
    const files = { ...chartOf(counted, 'replicaCount: 3\n'), 'prod.yaml': 'replicaCount: 1\n' };
    const plan = await planned(files, 'single-replica', { values: ['prod.yaml'] });
    await plan.apply();
    expect([plan.text('app/values.yaml'), plan.text('prod.yaml')]).toEqual(['replicaCount: 3\n', 'replicaCount: 2\n']);
  });

  test('finds a value that holds only the seconds', async () => {
    const hook = { preStop: { exec: { command: ['sh', '-c', 'sleep SECONDS'] } } };
    const template = toYaml(...sound({ container: { lifecycle: hook } })).replace(
      'SECONDS',
      '{{ .Values.shutdown.preStopDelay }}',
    );
    const plan = await planned(chartOf(template, 'shutdown: { preStopDelay: 2 }\n'), 'short-prestop');
    expect((await plan.apply()).values).toEqual({ shutdown: { preStopDelay: 10 } });
  });

  test('with no value for a field says what to add, and gets no half of the patch', async () => {
    const plan = await planned(
      chartOf(counted.replace('Seconds: 60', 'Seconds: 5'), 'replicaCount: 1\n'),
      'single-replica',
    );
    expect(await plan.apply()).toEqual({
      values: { replicaCount: 2 },
      byHand: [
        expect.stringMatching(
          /^The template has no value for this. In .*templates.app.yaml:\d+, set .*terminationGracePeriodSeconds: 60$/,
        ),
      ],
      diff: null,
    });
    expect(plan.text('app/values.yaml')).toBe('replicaCount: 1\n');
  });
});

test.for([
  ['was changed during the run', (text) => text.replace('app:1', 'app:2')],
  ['is not UTF-8', (text) => Buffer.from(`\uFEFF${text}`, 'utf16le')],
])('a file that %s is left as it is', async ([, change]) => {
  const plan = await planned(plain({ pod: { terminationGracePeriodSeconds: 5 } }), 'sound-node');
  const file = join(plan.folder, 'app/app.yaml');
  const saved = Buffer.from(change(plan.text('app/app.yaml')));
  writeFileSync(file, saved);
  expect(await plan.apply()).toMatchObject({
    diff: null,
    byHand: [expect.any(String), expect.stringContaining('Seconds: 60')],
  });
  expect(readFileSync(file)).toEqual(saved);
});
