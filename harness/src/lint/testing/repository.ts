import { object, service, toYaml, workload } from '../../manifests/testing/objects.ts';
import { sound } from './sound.ts';

const chart = (name, changes) => ({
  [`charts/${name}/Chart.yaml`]: `apiVersion: v2\nname: ${name}\nversion: 1.0.0`,
  [`charts/${name}/values.yaml`]: 'replicas: 3',
  [`charts/${name}/templates/web.yaml`]: toYaml(...sound(changes)).replace(
    'replicas: 3',
    'replicas: {{ .Values.replicas }}',
  ),
});

/** A base, three overlays, two charts and a stray template. Each calls its workload web. */
export const repository = {
  'base/kustomization.yaml': 'resources: [web.yaml]',
  'base/web.yaml': toYaml(
    ...sound({ container: { lifecycle: undefined }, services: [service({ publishNotReadyAddresses: true })] }),
  ),
  'overlays/dev/kustomization.yaml':
    'namespace: dev\nnamePrefix: dev-\nresources: [../../base]\npatches: [{path: patch.yaml}]',
  'overlays/dev/patch.yaml': toYaml(object('apps/v1', 'Deployment', 'web', { replicas: 1 })),
  'overlays/prod/kustomization.yaml': 'resources: [../../base]\nreplicas: [{name: web, count: 6}]',
  'overlays/staging/kustomization.yaml': 'resources: [../../base]',
  ...chart('admin', { pod: { terminationGracePeriodSeconds: undefined } }),
  ...chart('shop'),
  'deploy/job.yaml': toYaml(workload({ name: 'job', container: { image: 'job:${TAG}' } })),
};
