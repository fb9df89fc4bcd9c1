import { expect, test } from 'vitest';
import { findTarget } from '../../manifests/target/target.ts';
import { manifestsOf, service, workload } from '../../manifests/testing/objects.ts';
import { propose } from './propose.ts';

const hooked = (preStop) => ({ container: { lifecycle: { preStop } } });

function proposed({ written = {}, seen = {}, causes = [], troubles = {}, services = [service()] } = {}) {
  const target = findTarget(manifestsOf(workload(written), ...services));
  const measured = {
    lagMs: 3000,
    acceptsMs: 0,
    acceptsAfterSignalMs: 0,
    exits: { ms: 1000, afterSignalMs: 1000 },
    ...seen,
  };
  return propose(target, measured, {
    causes: new Set(causes),
    hookFailed: false,
    stoppedEarly: [],
    addedSeconds: 0,
    ...troubles,
  });
}
const podOf = (given) => proposed(given).patch.spec.template.spec;
const hookOf = (given) => podOf(given).containers?.[0].lifecycle.preStop;

test('the smallest safe values come with their arithmetic, and say where they leave the standard', () => {
  expect(podOf()).toEqual({
    terminationGracePeriodSeconds: 9,
    containers: [{ name: 'app', lifecycle: { preStop: { sleep: { seconds: 5 } } } }],
  });
  expect(proposed().reasons.join('\n')).toMatch(
    /lag 3 s \+ margin 2 s.*→ 5 s[^]*K8S-X1[^]*sleep 5 s \+ shutdown 1 s \+ margin 3 s → 9 s[^]*K8S-1/,
  );
});

test.for([
  ['a service that waits in its code needs none', { seen: { acceptsAfterSignalMs: 5000 } }, undefined],
  [
    'one that cannot run is replaced',
    { written: hooked({ exec: { command: ['quit'] } }), troubles: { hookFailed: true } },
    { exec: null, sleep: { seconds: 5 } },
  ],
  [
    'a script gets a sleep before it',
    { written: hooked({ exec: { command: ['sh', '-c', 'quit'] } }), seen: { acceptsMs: 1000 } },
    { exec: { command: ['sh', '-c', 'sleep 4; quit'] } },
  ],
  [
    'so does a program',
    { written: hooked({ exec: { command: ['quit'] } }) },
    { exec: { command: ['/bin/sh', '-c', 'sleep 5; exec "$@"', 'sh', 'quit'] } },
  ],
  [
    'a request that lasts long enough stays',
    { written: hooked({ httpGet: { port: 80 } }), seen: { acceptsMs: 6000 } },
    undefined,
  ],
  [
    'a briefer one gives way to a whole sleep',
    { written: hooked({ httpGet: { port: 80 } }), seen: { acceptsMs: 2500 } },
    { httpGet: null, sleep: { seconds: 5 } },
  ],
])('the hook: %s', ([, given, hook]) => {
  expect(hookOf(given)).toEqual(hook);
});

test('only the lag can take the grace period past 60 s', () => {
  expect(proposed({ seen: { exits: { ms: 58_000, afterSignalMs: 58_000 } } })).toMatch(/does not fit in 60 s/);
  expect(podOf({ seen: { lagMs: 120_000 } }).terminationGracePeriodSeconds).toBe(148);
});

test('after a kill, the patch only makes room to measure', () => {
  expect(proposed({ seen: { exits: undefined } }).provisional).toBe(true);
  expect(podOf({ seen: { exits: undefined } }).terminationGracePeriodSeconds).toBe(60);
});

test("a worker's grace period holds the whole of its hook", () => {
  expect(podOf({ services: [], written: hooked({ sleep: { seconds: 30 } }) })).toEqual({
    terminationGracePeriodSeconds: 34,
  });
  const seen = { exits: { ms: 20_000, afterSignalMs: 1000 } };
  expect(podOf({ services: [], written: hooked({ exec: { command: ['flush'] } }), seen })).toEqual({
    terminationGracePeriodSeconds: 30,
  });
});

test('capacity, readiness and the order of a sidecar are mended', () => {
  const containers = [
    { name: 'app', image: 'a', ports: [{ containerPort: 8080 }] },
    { name: 'helper', image: 'h' },
  ];
  const { patch } = proposed({
    written: { pod: { containers } },
    causes: ['no-capacity', 'ready-too-early'],
    troubles: { stoppedEarly: ['helper'] },
  });
  expect(patch.spec).toMatchObject({ replicas: 2, strategy: { rollingUpdate: { maxUnavailable: 0 } } });
  expect(patch.spec.template.spec).toMatchObject({
    containers: [{ readinessProbe: { tcpSocket: { port: 8080 } } }, { name: 'helper', $patch: 'delete' }],
    initContainers: [{ name: 'helper', image: 'h', restartPolicy: 'Always' }],
  });
});

test('a proxy in front stays an ordinary container, and the application outlasts it', () => {
  const containers = [
    { name: 'app', image: 'a' },
    { name: 'proxy', image: 'p', ports: [{ containerPort: 8080 }] },
  ];
  const pod = podOf({ written: { pod: { containers } }, troubles: { stoppedEarly: ['proxy'] } });
  expect(pod.initContainers).toBeUndefined();
  expect(pod.containers.map(({ name, lifecycle }) => [name, lifecycle.preStop.sleep.seconds])).toEqual([
    ['proxy', 5],
    ['app', 10],
  ]);
  expect(pod.terminationGracePeriodSeconds).toBe(14);
});
