import { expect, test } from 'vitest';
import { container, ports, refused, story } from '../result/testing/story.ts';

const sound = (options) => story(options).stop();
const withHelper = () => story({ specs: [container('app', 5), container('helper', 5, { sidecar: true })] });
const serving = (status, at, more = {}, options = {}) =>
  sound(options).add('served', at, { route: 'kept', pod: 'a', status, count: 3, maxMs: 1, ...more });
const released = (run) => run.add('intendedDisruption', 0, { what: 'release' }).start('c', 1000);
const exited = { name: 'app', running: false, restarts: 0, exit: { code: 1, reason: 'Error', finishedAt: 70_000 } };
const reporting = (exits, shutdownMs, loggedAt = 5500) =>
  story({ limits: { shutdownMs } }).stop({ exits }).log(loggedAt, 'shutdown duration_s=0.5');

test.for([
  ...[0, 130, 143].map((code) => [`an exit with ${code}`, 'pass', story().stop({ code })]),
  ...[1, 2, 139].map((code) => [`an exit with ${code}`, 'fail: crashed', story().stop({ code })]),
  ['an exit with a code that the scenario allows', 'pass', story({ allowedExitCodes: [2] }).stop({ code: 2 })],
  ['a kill, whatever the scenario allows', 'fail: signal-ignored', story({ allowedExitCodes: [137] }).kill()],
  ["a sidecar's segfault", 'fail: crashed', withHelper().stop({ others: { helper: [6000, 139] } })],
  ['a crash and a restart', 'fail: crashed', sound().crash('b', 9000, 'Error', 1)],
  ['a crash with no restart yet', 'fail: crashed', sound().state('b', 61_000, { containers: [exited] })],
  ['a crash before the test', 'pass', sound().crash('b', -6000, 'Error', 1)],
  ['a restart after a clean exit', 'inconclusive: missing-evidence', sound().crash('b', 9000, 'Completed', 0)],
  ['a restart from a lost status', 'pass', sound().crash('b', 9000, 'ContainerStatusUnknown')],
  ['a crash of a release that is meant to be bad', 'pass', released(sound()).crash('c', 9000, 'Error', 1)],
  ['a crash of an old pod meanwhile', 'fail: crashed', released(sound()).crash('b', 9000, 'Error', 1)],
  [
    'a refusal while a container restarts',
    'fail: crashed',
    sound()
      .crash('b', 9000, 'Error', 1)
      .fail(39_000, { ...refused, pod: 'b' }),
  ],
  [
    'one after that',
    'fail: crashed, unexplained',
    sound()
      .crash('b', 9000, 'Error', 1)
      .fail(39_001, { ...refused, pod: 'b' }),
  ],

  ['a status that only a stopping pod gives', 'fail: errors-while-draining', serving(202, 5000)],
  ['the same through the Service', 'fail: errors-while-draining', serving(202, 5000, { route: 'new', pod: undefined })],
  ['one that it gave before its signal', 'pass', serving(202, 4800)],
  [
    'one that a steady pod gives too',
    'pass',
    serving(202, 5000).add('served', 9000, { route: 'kept', pod: 'b', status: 202, count: 1, maxMs: 1 }),
  ],
  [
    'one that the user named, or the warm-up got',
    'pass',
    serving(302, 5000, {}, { load: { ports: [{ ...ports[0], statuses: [200, 302] }] } }),
  ],
  ['a redirect that only a new pod gives', 'fail: ready-too-early', serving(302, 1100, { pod: 'c' }).start('c', 0)],
  [
    'a redirect that the baseline had',
    'pass',
    serving(302, 5000).add('served', -500, { route: 'new', status: 302, count: 1, maxMs: 1 }),
  ],

  ['a shutdown that ends when it says', 'pass', reporting(6000, 1000)],
  ['one that runs a little longer than it says', 'fail: limit-exceeded', reporting(7000, 1000)],
  ['one that logs 0.5 s and then hangs for 23', 'fail: limit-exceeded', reporting(28_500, 10_000)],
  ['one whose signal the kubelet held back', 'pass', reporting(9000, 500, 9000)],
  ['one that logs 0.5 s later than that allows', 'fail: limit-exceeded', reporting(9001, 500, 9001)],
])('%s: %s', ([, outcome, run]) => {
  expect(run.outcome()).toBe(outcome);
});

test.for([
  [2500, 'log'],
  [2501, 'observed'],
])('a container that outlives its report by %i ms is timed by: %s', ([afterMs, source]) => {
  expect(reporting(9000, undefined, 9000 - afterMs).judge().pods[0].source).toBe(source);
});

test.for([
  ['was already behind, on a node with no CPU to spare', 0, -1500, 'Error', 'inconclusive'],
  ['hung only once it was deleted, on such a node', 0, 5100, 'Error', 'fail'],
  ['had caught up by its deletion', 0, -4900, 'Error', 'fail'],
  ['was behind with CPU to spare', 0.5, -1500, 'Error', 'fail'],
  ['was behind, and ran out of memory', 0, -1500, 'OOMKilled', 'fail'],
])('the kill of a pod that %s', ([, idle, sentAt, reason, verdict]) => {
  const run = story().add('fault', -5000, { name: 'rollout' }).start('c', -4000).kill({ reason });
  for (let at = -6000; at < 31_000; at += 1000) run.add('pace', at, { gapMs: 5, idle });
  expect(run.fail(sentAt, { error: 'timeout', ms: 3000 }).judge().verdict).toBe(verdict);
});
