import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { manifestsOf, object, service, toYaml } from '../manifests/testing/objects.ts';
import { packagePath } from '../support/package.ts';
import { lint, rules } from './index.ts';
import { disruptionBudget, probe, sleep, sound, strategy } from './testing/sound.ts';

const grace = (seconds) => ({ pod: { terminationGracePeriodSeconds: seconds } });
const hook = (...command) => ({ lifecycle: { preStop: { exec: { command } } } });
const rollout = (replicas, ...shares) => ({ spec: { replicas, strategy: strategy(...shares) } });
const budget = (phases) => ({ annotations: { 'no502.dev/shutdown-budget': phases } });
const shell = (script, program = 'sh') => ({ container: { command: [program, '-c'], args: [script] } });
const behindNlb = (more) => ({ services: [service({ loadBalancerClass: 'service.k8s.aws/nlb' })], ...more });
const waiving = (id) => ({ annotations: { [`no502.dev/waive-${id}`]: 'why' } });
const redis = { container: { ports: [{ containerPort: 6379 }] }, services: [service({ ports: [{ port: 6379 }] })] };
const published = (more) => service({ publishNotReadyAddresses: true, ...more });
const pdb = (spec) => ({ budgets: [disruptionBudget(spec)] });
const scaled = (minReplicas, maxReplicas) => ({
  others: [
    object('autoscaling/v2', 'HorizontalPodAutoscaler', 'web', {
      scaleTargetRef: { kind: 'Deployment', name: 'web' },
      minReplicas,
      maxReplicas,
    }),
  ],
});

// For each rule: changes that break it, with the severity and the line cited, and changes that do not.
const cases = {
  'R-SHUT-K8S-1': {
    breaks: [
      [grace(45), 'error', 'Seconds: 45'],
      [grace(0), 'error', 'Seconds: 0'],
      [grace(120), 'warning', 'Seconds: 120'],
      [behindNlb(grace(146)), 'error', 'Seconds: 146'],
    ],
    keeps: [
      grace(undefined),
      grace(30),
      behindNlb(grace(150)),
      { ...grace(150), container: { lifecycle: sleep(120) } },
    ],
  },
  'R-SHUT-K8S-X2': {
    breaks: [
      [grace(undefined), 'error', '    spec:'],
      [grace(30), 'error', 'Seconds: 30'],
    ],
    keeps: [grace(45)],
  },
  'R-SHUT-K8S-X1': {
    breaks: [
      [{ container: { lifecycle: undefined }, sidecar: { lifecycle: sleep(10) } }, 'error', '- name: app'],
      [{ container: { lifecycle: sleep(0) } }, 'error', 'preStop:'],
      [{ container: hook('sleep', '5') }, 'error', 'preStop:'],
      [{ container: hook('/drain') }, 'warning', 'preStop:'],
      [behindNlb({ container: { lifecycle: sleep(120) } }), 'error', 'preStop:'],
      ...['nginx -s quit', 'kill -QUIT 1', 'pkill java', 'curl localhost:15000/quitquitquit'].map((stop) => [
        { container: hook('sh', '-c', `${stop}; sleep 10`) },
        'error',
        'preStop:',
      ]),
    ],
    keeps: [
      { container: hook('/bin/sh', '-c', 'sleep 10; nginx -s quit') },
      { container: { lifecycle: sleep(30) } },
      { container: hook('sh', '-c', 'touch /tmp/draining; kill -USR2 1; sleep 10') },
      behindNlb({ container: { lifecycle: sleep(122) } }),
      { container: { lifecycle: undefined, ports: [{ name: 'metrics', containerPort: 8080 }] } },
      { sidecar: { ports: [{ name: 'metrics', containerPort: 9100 }] }, services: [] },
    ],
  },
  'R-SHUT-K8S-2': {
    breaks: [
      [{ container: { livenessProbe: undefined } }, 'error', '- name: app'],
      [{ container: { readinessProbe: undefined } }, 'error', '- name: app'],
      [
        { container: { readinessProbe: { ...probe('/health/live', 8080), periodSeconds: 1 } } },
        'error',
        'livenessProbe:',
      ],
      [{ container: { livenessProbe: probe('/readyz') } }, 'error', 'livenessProbe:'],
      [{ container: { readinessProbe: probe('/readyz') } }, 'warning', 'readinessProbe:'],
    ],
    keeps: [
      { container: { readinessProbe: { grpc: { port: 1, service: 'ready' } }, livenessProbe: { grpc: { port: 1 } } } },
      {
        ...redis,
        container: {
          ...redis.container,
          readinessProbe: { exec: { command: ['ping'] } },
          livenessProbe: { tcpSocket: { port: 6379 } },
        },
      },
    ],
  },
  'R-SHUT-K8S-3': {
    breaks: [
      [rollout(3, 1, 1), 'error', 'maxUnavailable: 1'],
      [rollout(4), 'error', 'rollingUpdate:'],
      [rollout(3, 0, '25%'), 'error', 'maxSurge: 0'],
      [rollout(50, 12, 0), 'error', 'maxSurge: 12'],
      [{ ...rollout(3, 1, '25%'), ...scaled(2, 4) }, 'error', 'maxUnavailable: 25%'],
      [{ spec: { strategy: { type: 'Recreate' } } }, 'error', 'type: Recreate'],
      [{ kind: 'DaemonSet' }, 'error', 'spec:'],
    ],
    keeps: [
      rollout(3),
      { ...redis, spec: { strategy: { type: 'Recreate' } } },
      rollout(3, '1%', '0%'),
      rollout(49, 1, 0),
      rollout(50, '25%', 0),
      { kind: 'StatefulSet', ...rollout(8) },
      { kind: 'DaemonSet', spec: { updateStrategy: strategy('10%', 0) } },
      { kind: 'DaemonSet', pod: { hostNetwork: true } },
    ],
  },
  'R-SHUT-OBS-1': {
    breaks: [
      [budget('http=50001ms'), 'error', 'shutdown-budget'],
      [{ ...budget('http=51s'), ...grace(90) }, 'error', 'shutdown-budget'],
      [{ metadata: budget('http=25s'), ...grace(undefined) }, 'error', 'shutdown-budget'],
      [budget('preStop=20s, http=45s'), 'error', 'shutdown-budget'],
      [budget('http=soon'), 'error', 'shutdown-budget'],
      [budget(''), 'error', 'shutdown-budget'],
    ],
    keeps: [budget('a=49.7s, b=0.1, c=200ms,'), budget('preStop=10s\nhttp=50s')],
  },
  'hook-outlasts-grace': {
    breaks: [
      [grace(10), 'error', 'preStop:'],
      [{ sidecar: hook('sleep', '1m') }, 'error', 'preStop:'],
    ],
    keeps: [grace(11)],
  },
  'hook-cannot-run': {
    breaks: [
      [{ container: hook('sleep 10') }, 'warning', 'preStop:'],
      [
        { container: { image: 'gcr.io/distroless/static', ...hook('/bin/sh', '-c', 'sleep 10') } },
        'warning',
        'preStop:',
      ],
    ],
    keeps: [{ container: { image: 'gcr.io/distroless/static' } }],
  },
  'shell-as-pid-1': {
    breaks: [
      'server',
      'server; echo stopped',
      'exec server | tee log',
      'exec 2>&1; server',
      'echo "exec a"; trap x EXIT; server',
    ].map((script) => [shell(script), 'warning', 'command:']),
    keeps: [
      shell('migrate && exec server --port $PORT 2>&1'),
      shell('if test -f a; then exec a; else exec b; fi'),
      shell(`trap 'kill $pid' TERM INT\nserver & pid=$!\nwait`),
      shell('server', '/bin/bash'),
      { container: { command: ['tini', '-g', '--', 'sh', '-c', 'server'] } },
    ],
  },
  'sidecar-order': {
    breaks: [
      [{ sidecar: {} }, 'warning', '- name: proxy'],
      [{ sidecar: { lifecycle: sleep(5) } }, 'warning', '- name: proxy'],
    ],
    keeps: [
      { sidecar: { lifecycle: sleep(40) } },
      { sidecar: { name: 'nginx-exporter' } },
      { pod: { initContainers: [{ name: 'proxy', restartPolicy: 'Always' }] } },
    ],
  },
  'no-readiness-probe': {
    breaks: [[{ container: { readinessProbe: undefined }, ...waiving('R-SHUT-K8S-2') }, 'error', '- name: app']],
    keeps: [
      { container: { readinessProbe: undefined } },
      { container: { readinessProbe: undefined, startupProbe: probe('/') } },
    ],
  },
  'recreate-strategy': {
    breaks: [[{ spec: { strategy: { type: 'Recreate' } }, ...waiving('R-SHUT-K8S-3') }, 'error', 'type: Recreate']],
    keeps: [{ spec: { strategy: { type: 'Recreate' } } }, { ...redis, spec: { strategy: { type: 'Recreate' } } }],
  },
  'service-selects-nothing': {
    breaks: [
      [{ services: [service({ app: 'wbe' })] }, 'error', 'selector:'],
      [{ services: [service({ name: 'front', app: 'wbe' })] }, 'error', 'selector:'],
      [{ services: [service(), service({ name: 'operated' })] }, 'warning', 'selector:'],
    ],
    keeps: [{ others: [service({ name: 'outside', selector: undefined })] }],
  },
  'dead-target-port': {
    breaks: [
      [{ services: [service({ ports: [{ port: 80, targetPort: 'htpp' }] })] }, 'error', 'targetPort: htpp'],
      [{ services: [service({ ports: [{ port: 80, targetPort: 3000 }] })] }, 'error', 'targetPort: 3000'],
      [
        { services: [service({ ports: [{ port: 8080 }, { port: 81, targetPort: 3000 }] })] },
        'warning',
        'targetPort: 3000',
      ],
    ],
    keeps: [
      { container: { ports: [] } },
      { container: { readinessProbe: probe('/', 3000) }, services: [service({ ports: [{ port: 3000 }] })] },
    ],
  },
  'publishes-unready-pods': {
    breaks: [
      [{ services: [published()] }, 'error', 'publishNotReadyAddresses'],
      [{ services: [published({ clusterIP: 'None' })] }, 'warning', 'publishNotReadyAddresses'],
    ],
    keeps: [{ others: [published({ name: 'peers', app: 'web', clusterIP: 'None' })] }],
  },
  'single-replica': {
    breaks: [
      [{ spec: { replicas: undefined } }, 'warning', 'spec:'],
      [scaled(1, 3), 'warning', 'minReplicas: 1'],
    ],
    keeps: [
      { ...redis, spec: { replicas: 1 } },
      { container: { image: 'bitnami/postgresql:17' }, spec: { replicas: 1 } },
      { spec: { replicas: 0 } },
      { spec: { replicas: 1 }, ...scaled(2, 3) },
      { kind: 'DaemonSet' },
    ],
  },
  'no-disruption-budget': {
    breaks: [
      { budgets: [] },
      pdb({ selector: undefined }),
      pdb({ selector: { matchExpressions: [{ key: 'app', operator: 'DoesNotExist' }] } }),
    ].map((change) => [change, 'warning', 'apiVersion: apps/v1']),
    keeps: [
      pdb({ selector: {} }),
      pdb({ selector: { matchExpressions: [{ key: 'app', operator: 'In', values: ['web'] }] } }),
    ],
  },
  'disruption-budget-blocks': {
    breaks: [
      [pdb({ minAvailable: 3 }), 'warning', 'minAvailable: 3'],
      [pdb({ minAvailable: '67%' }), 'warning', 'minAvailable: 67%'],
      [pdb({ maxUnavailable: '0%' }), 'warning', 'maxUnavailable: 0%'],
      [{ others: [disruptionBudget({ minAvailable: 1 }, 'second')] }, 'warning', 'selector:'],
    ],
    keeps: [
      pdb({ minAvailable: '66%' }),
      pdb({ maxUnavailable: '1%' }),
      { ...pdb({ minAvailable: 3, selector: {} }), others: sound({ name: 'canary' }).slice(0, 1) },
    ],
  },
  'bad-annotation': {
    breaks: [
      ['waive-K8S-1', 'why'],
      ['waive-single-replica', ' '],
      ['shutdown_budget', 'a=1s'],
    ].map(([name, value]) => [{ annotations: { [`no502.dev/${name}`]: value } }, 'warning', name]),
    keeps: [{ annotations: { 'no502.dev/waive-single-replica': 'why' } }],
  },
};

describe.each(rules)('$id', ({ id, severity }) => {
  const findingsOf = (change) => lint(manifestsOf(...sound(change))).findings.filter(({ rule }) => rule === id);

  test.each(cases[id].breaks)('is broken by %j', (change, expected, cited) => {
    const findings = findingsOf(change);
    expect(findings).toMatchObject([{ severity: expected, file: 'app.yaml', workload: 'web' }]);
    expect(toYaml(...sound(change)).split('\n')[findings[0].line - 1]).toContain(cited);
  });

  test.each([{}, ...cases[id].keeps])('is kept by %j', (change) => {
    expect(findingsOf(change)).toEqual([]);
  });

  test('is in the docs', () => {
    expect(readFileSync(packagePath('docs/rules.md'), 'utf8')).toContain(`| \`${id}\` | ${severity} |`);
  });
});
