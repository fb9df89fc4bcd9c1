import { readFileSync } from 'node:fs';
import { dump, loadAll } from 'js-yaml';

/** The cases that a change to the manifests mends. */
export const mendable = [
  'app-exits-behind-native-proxy',
  'app-exits-behind-proxy',
  'cache-still-cold',
  'flush-takes-too-long',
  'gunicorn-backlog',
  'hook-on-wrong-port',
  'hook-outlasts-grace',
  'hook-quits-first',
  'hook-without-shell',
  'liveness-kills-first-start',
  'liveness-kills-slow-start',
  'no-prestop',
  'no-readiness-probe',
  'npm-start',
  'proxy-exits-first',
  'publishes-unready-pods',
  'ready-then-flaps',
  'recreate',
  'shell-as-pid-1',
  'short-prestop',
  'sidecar-exits-first',
  'sidecar-has-same-sleep',
  'single-replica',
  'sleep-equals-lag',
  'slow-reply-outlasts-grace',
  'stream-outlasts-server-timeout',
];

/** No value of a chart moves a container. */
export const needsMove = ['app-exits-behind-native-proxy', 'sidecar-exits-first', 'sidecar-has-same-sleep'];

const isWorkload = ({ kind }) => /^(Deployment|StatefulSet)$/.test(kind);

/** A case as the files of each kind of input. The input is the folder `app`. */
export const forms = {
  file: (file) => ({ 'app/app.yaml': readFileSync(file, 'utf8') }),

  /** The overlay sets the grace period and the replicas, and the base all else. */
  overlay(file) {
    const text = readFileSync(file, 'utf8');
    const { apiVersion, kind, metadata, spec } = loadAll(text).find(isWorkload);
    const { terminationGracePeriodSeconds } = spec.template.spec;
    return {
      'base/app.yaml': text,
      'base/kustomization.yaml': 'resources: [app.yaml]\n',
      'app/patch.yaml': dump({
        apiVersion,
        kind,
        metadata,
        spec: { template: { spec: { terminationGracePeriodSeconds } } },
      }),
      'app/kustomization.yaml': dump({
        resources: ['../base'],
        patches: [{ path: 'patch.yaml' }],
        replicas: [{ name: metadata.name, count: spec.replicas }],
      }),
    };
  },

  /** Each field that a fix may set comes from a value, and is left out while that is empty. */
  chart(file) {
    const objects = loadAll(readFileSync(file, 'utf8'));
    const values = {};
    function expose(holder, field, into, path, key = field) {
      into[key] = holder[field] ?? null;
      holder[field] = `VALUE ${[...path, key].join('.')}`;
    }
    const { spec } = objects.find(isWorkload);
    expose(spec, 'replicas', values, [], 'replicaCount');
    for (const field of ['strategy', 'minReadySeconds']) expose(spec, field, values, []);
    expose(spec.template.spec, 'terminationGracePeriodSeconds', values, []);
    for (const container of spec.template.spec.containers) {
      for (const field of ['lifecycle', 'readinessProbe', 'livenessProbe', 'startupProbe', 'command', 'workingDir'])
        expose(container, field, (values[container.name] ??= {}), [container.name]);
    }
    expose(objects.find(({ kind }) => kind === 'Service').spec, 'publishNotReadyAddresses', (values.service = {}), [
      'service',
    ]);
    const template = objects
      .map((object) => dump(object, { lineWidth: -1 }))
      .join('---\n')
      .replaceAll(/^( +)(\w+): VALUE (.+)$/gm, '$1{{- with .Values.$3 }}\n$1$2: {{ toJson . }}\n$1{{- end }}');
    return {
      'app/Chart.yaml': 'apiVersion: v2\nname: app\nversion: 1.0.0\n',
      'app/values.yaml': dump(values),
      'app/templates/app.yaml': template,
    };
  },
};
