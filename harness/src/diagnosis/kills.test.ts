import { expect, test } from 'vitest';
import { judge } from '../result/judge.ts';
import { Timeline } from '../timeline/timeline.ts';
import { container, story, withBusyHook } from '../result/testing/story.ts';

const worker = () => story({ hasService: false }).kill();
const first = (run, handlesSignal) =>
  run.add('process', 28_500, { pod: 'a', container: 'app', command: 'sh', handlesSignal });
const withHelper = () => story({ specs: [container('app', 5), container('helper', undefined, { sidecar: true })] });

test.for<[string, string, ReturnType<typeof story>]>([
  [
    'oom-killed',
    'at its limit of 64Mi',
    story({ specs: [container('app', 5, { memoryLimit: '64Mi' })] }).kill({
      exits: 7000,
      closes: 7000,
      reason: 'OOMKilled',
    }),
  ],
  ['oom-killed', 'killed and restarted once', story().stop().crash('b', 9000, 'OOMKilled')],
  ['grace-exceeded', 'hook (a sleep of 5 s) used that up', story({ grace: 5 }).kill({ exits: 7000 })],
  [
    'grace-exceeded',
    'hook (quit --gently) used that up',
    story({ specs: [withBusyHook('app')] }).kill({ exits: 32_000 }),
  ],
  ['grace-exceeded', 'stopped accepting 0.1 s after SIGTERM', story().kill({ closes: 5100 })],
  ['grace-exceeded', 'stopped accepting 0.2 s after SIGTERM', story().kill().see('answer', 5200, 'timeout')],
  ['signal-ignored', 'answered fresh connections as before', story().kill().see('answer', 28_500, 'cut')],
  ['grace-exceeded', 'readiness turned 0.1 s after', story().kill().see('ready', 5100, 503)],
  ['grace-exceeded', 'begun to answer with errors', story().kill().see('answer', 0, 200).see('answer', 5100, 503)],
  [
    'grace-exceeded',
    'begun to close its connections',
    story().kill().see('keepalive', 0, 'on').see('keepalive', 5100, 'off'),
  ],
  ['grace-exceeded', 'had only 2 s after SIGTERM', story({ grace: 7 }).kill()],
  ['grace-exceeded', 'logged a shutdown 0.1 s after', worker().log(5100, 'Shutting down')],
  ['grace-exceeded', 'sh, handles SIGTERM', first(worker(), true)],
  ['signal-ignored', 'as before, 25 s after SIGTERM.', story().kill()],
  ['signal-ignored', 'as before', story().kill().see('answer', 0, 501)],
  ['signal-ignored', 'as before', story().kill({ late: 1400 })],
  ['signal-ignored', 'sh, has no handler', first(story().kill().see('answer', 9000, 'timeout'), false)],
  ['signal-ignored', 'sh, has no handler', first(worker().log(-500, 'drain 1').log(9000, 'drain 2'), false)],
  ['signal-ignored', 'container "app"', withHelper().kill({ others: { helper: [32_000, 137] } })],
  ['unexplained', 'container "helper"', withHelper().stop({ others: { helper: [30_000, 137] } })],
  ['unexplained', 'nothing that was recorded shows why', worker()],
  ['unexplained', 'last log line: oops', story().kill({ closes: 6000, exits: 6000 }).log(5900, 'oops')],
  [
    'liveness-killed',
    'Liveness probe failed',
    story().stop({ pod: 'b' }).event(8000, 'Unhealthy', 'Liveness probe failed').crash('a', 9000),
  ],
])('%s: %s', ([id, evidence, run]) => {
  expect(run.outcome()).toBe(`fail: ${id}`);
  expect(run.cause().evidence).toContain(evidence);
});

const withConnections = (run) => run.add('openConnections', 28_500, { pod: 'a', count: 2 });

test('a pod that closed its port and was killed with connections open is told to close those', () => {
  expect(withConnections(story().kill({ closes: 5100 })).cause()).toMatchObject({
    evidence: expect.stringContaining('still had 2 connections open'),
    fix: expect.stringMatching(/^As you close the server, close each connection that has no request on it/),
  });
});

test.for<[string, ReturnType<typeof story>]>([
  ['none was open', story().kill({ closes: 5100 })],
  ['its port was still open', withConnections(story().kill().see('ready', 5100, 503))],
  [
    'the kill cut a request',
    withConnections(story().kill({ closes: 5100 })).fail([5000], { pod: 'a', error: 'cut', ms: 25_000 }),
  ],
])('a kill is not put down to unused connections if %s', ([, run]) => {
  expect(run.cause().id).toBe('grace-exceeded');
  expect(run.cause().fix).not.toContain('never used');
});

test('a worker gets no advice about connections', () => {
  expect(first(worker(), true).cause().fix).not.toContain('Connection');
});

test('a liveness probe that ends a pod before it has started calls for a startupProbe', () => {
  const run = story()
    .stop({ pod: 'b' })
    .event(8000, 'Unhealthy', 'Liveness probe failed')
    .crash('a', 9000, 'Error', 143);
  expect(run.cause().fix).not.toContain('startupProbe');
  const states = run
    .entries()
    .map((entry) => (entry.pod === 'a' && entry.at < 20_000 ? { ...entry, ready: false } : entry));
  expect(judge(new Timeline(states)).causes[0]).toMatchObject({
    id: 'liveness-killed',
    fix: expect.stringContaining('startupProbe'),
  });
});

test('a crash quotes the error, and not the last line of its stack', () => {
  const run = story()
    .stop({ code: 1 })
    .log(5100, 'TypeError: no pool')
    .log(5101, '    at close (app.js:3)')
    .log(5102, 'Node.js v24');
  expect(run.cause()).toMatchObject({
    id: 'crashed',
    evidence: expect.stringMatching(/exited with 1.*TypeError: no pool$/),
  });
});

test("one container's last line is not quoted as another's", () => {
  const run = story({ specs: [container('app', 5), container('helper')] }).kill({ closes: 6000, exits: 6000 });
  run.log(5800, 'oops').add('log', 5900, { pod: 'a', container: 'helper', line: 'chatter' });
  expect(run.cause().evidence).toMatch(/container "app".*last log line: oops$/);
});
