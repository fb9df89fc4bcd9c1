import { join } from 'node:path';
import { expect, test } from 'vitest';
import { placeOf } from '../fields.ts';
import { isWorkload } from '../kinds.ts';
import { readManifests } from '../read/read.ts';
import { folderWith, textAt } from '../testing/folder.ts';
import { object, toYaml } from '../testing/objects.ts';

const hook = (name) => toYaml(object('v1', 'Pod', name, undefined, { annotations: { 'helm.sh/hook': name } }));

const files = {
  'prod.yaml': 'replicas: 5\ngrace: 10',
  'shop/Chart.yaml': 'apiVersion: v2\nname: shop\nversion: 1.0.0',
  'shop/values.yaml': 'replicas: 1\ngrace: 30',
  'shop/templates/hooks.yaml': ['test', 'test-success', 'pre-delete', 'pre-install'].map(hook).join('---\n'),
  'shop/templates/app.yaml': `apiVersion: v1
kind: Service
metadata:
  name: {{ .Release.Name }}
spec:
  type: ClusterIP
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: {{ .Release.Name }}
  namespace: {{ .Release.Namespace }}
spec:
  {{- if .Values.replicas }}
  replicas: {{ .Values.replicas }}
  {{- end }}
  selector: {matchLabels: {app: shop}}
  template:
    spec:
      containers:
      {{- if .Values.proxy }}
      - name: proxy
        image: proxy
      {{- end }}
      - name: app
        image: shop:{{ .Chart.Version }}
      terminationGracePeriodSeconds: {{ .Values.grace }}
`,
};

test('renders a chart inside a folder, with only the hooks of an install', async () => {
  const manifests = await readManifests([folderWith(files)]);
  expect(manifests.map((each) => `${each.object.kind}/${each.object.metadata.name}`)).toEqual([
    'Service/shop',
    'Deployment/shop',
    'Pod/pre-install',
  ]);
});

test('takes values, settings and a namespace', async () => {
  const folder = folderWith(files);
  const options = { values: [join(folder, 'prod.yaml')], set: ['grace=60'], namespace: 'store' };
  expect((await readManifests([join(folder, 'shop')], options)).find(isWorkload).object).toMatchObject({
    metadata: { namespace: 'store' },
    spec: { replicas: 5, template: { spec: { terminationGracePeriodSeconds: 60 } } },
  });
});

test("cites the template's own lines", async () => {
  const shop = (await readManifests([folderWith(files)])).find(isWorkload);
  const at = (...path) => textAt(placeOf(shop, path));
  expect(at('kind')).toBe('kind: Deployment');
  expect(at('spec', 'replicas')).toBe('replicas: {{ .Values.replicas }}');
  expect(at('spec', 'template', 'spec', 'containers', 0, 'lifecycle')).toBe('- name: app');
  expect(at('spec', 'template', 'spec', 'terminationGracePeriodSeconds')).toContain('.Values.grace');
});

test("passes on helm's complaint, and not the settings", async () => {
  const folder = folderWith({ ...files, 'shop/templates/bad.yaml': '\n{{ required "give a host" .Values.host }}' });
  await expect(readManifests([folder], { set: ['password=hunter2'] })).rejects.toThrow(
    /^(?!.*hunter2).*bad.yaml:2.*give a host/s,
  );
});

test('refuses a template that is named on its own', async () => {
  await expect(readManifests([join(folderWith(files), 'shop/templates/app.yaml')])).rejects.toThrow(
    'app.yaml:4: this is a template',
  );
});
