import { Timeline } from '../../timeline/timeline.ts';
import { judge } from '../judge.ts';

/** When the first fault comes. The times that tests give are counted from it. */
export const origin = 10_000;

export const container = (name, sleep?, more = {}) => ({
  name,
  image: `${name}:1`,
  sidecar: false,
  hook: sleep === undefined ? undefined : { action: 'sleep', seconds: sleep },
  hasReadinessProbe: true,
  ...more,
});

/** A container whose hook takes a time that its spec does not tell. */
export const withBusyHook = (name) => container(name, undefined, { hook: { action: 'quit --gently' } });

export const ports = [{ name: 'http', routes: ['gateway'], idempotent: true }];

/** A request that met the closing of an idle connection, which the server had not read, and succeeded on a new one. */
export const raced = (reuse = {}, more = {}) => ({
  ...cut,
  reuse: { unread: true, usualMs: 1, overtakenMs: 0, stalledMs: 0, ...reuse },
  retry: 'succeeded',
  ...more,
});

export const refused = { error: 'refused', status: 502 };
export const cut = { route: 'kept', error: 'cut', detail: 'closed' };
export const answered = (status) => ({ error: 'status', status });

const toSecond = (at) => Math.floor(at / 1000) * 1000;

/** A run of the pods a and b, behind a lag of 3 s, with a sleep of 5 s and a grace period of 30 s unless given. */
export function story({
  specs = [container('app', 5)],
  grace = 30,
  lagMs = 3000,
  limits = {},
  expect,
  allowedExitCodes,
  load = {},
  ...workload
} = {}) {
  const entries = [];
  const hasService = workload.hasService ?? true;
  const running = specs.map(({ name }) => ({ name, running: true, restarts: 0 }));
  const listings = [];

  const self = {
    add(kind, at, fields = {}) {
      entries.push({ kind, at: origin + at, ...fields });
      return self;
    },
    state: (pod, at, more = {}) =>
      self.add('pod', at, { pod, name: `web-${pod}`, ready: true, containers: running, ...more }),
    see: (of, at, value, pod = 'a') => self.add('observation', at, { pod, of, value }),
    log: (at, line, pod = 'a') => self.add('log', at, { pod, container: 'app', line }),
    event: (at, reason, message = '') => self.add('event', at, { pod: 'a', container: 'app', reason, message }),
    serve: (pod, at, count = 100) =>
      hasService ? self.add('served', at, { route: 'gateway', pod, status: 200, count, maxMs: 5 }) : self,
    list(pod, at, listed) {
      if (hasService) listings.push({ pod, at, listed });
      return self;
    },
    /** One failed request at each of the times. */
    fail(times, fields) {
      for (const at of [times].flat()) self.add('failed', at, { route: 'gateway', pod: 'a', ms: 1, ...fields });
      return self;
    },
    /** A pod that is ready a second after `at`. */
    start(pod, at, { opens = at + 1000, serves = opens } = {}) {
      self
        .state(pod, at, { ready: false, specs })
        .state(pod, at + 1000)
        .list(pod, at + 1000, true)
        .serve(pod, serves);
      if (opens > at + 1000) self.see('port', at + 500, 'refused', pod);
      return hasService ? self.see('port', opens, 'open', pod) : self;
    },
    /** A deletion, which the watches report `late`. `others` has the exits of the other containers, as [at, code]. */
    stop({
      pod = 'a',
      at = 0,
      closes = at + 5000,
      exits = closes + 500,
      code = 0,
      reason = '',
      late = 0,
      others = {},
      probed = at + lagMs - 100,
    } = {}) {
      const deletion = { stampedAt: toSecond(origin + at), graceSeconds: grace };
      const ends = { app: [exits, code, reason], ...others };
      const containers = running.map((each) => {
        const [time, code = 0, reason = ''] = ends[each.name] ?? [exits];
        return { ...each, running: false, exit: { code, reason, finishedAt: toSecond(origin + time) } };
      });
      const goneAt = Math.max(...Object.values(ends).map(([time]) => time)) + 100 + late;
      self.state(pod, at + late, { deletion }).list(pod, at + late + 20, false);
      if (hasService) self.see('port', closes, 'refused', pod).serve(pod, probed, 1);
      return self.state(pod, goneAt, { deletion, containers, gone: true });
    },
    /** A half-sent request that ends at `at`. */
    hold: (outcome, at = 5300, more = {}) => self.add('held', 4500, { pod: 'a', ms: at - 4500, outcome, ...more }),
    /** The pod answers a half-sent request after its port has closed. */
    drains: () => self.hold('answered-after-close'),
    /** The pod drops a half-sent request, and its runtime sees it exit `afterMs` later. */
    abandons: (afterMs = 5) => self.hold('dropped', 5000).add('exited', 5000 + afterMs, { pod: 'a', container: 'app' }),
    /** A deletion that ends in a kill at the deadline. */
    kill: (more = {}) =>
      self.stop({
        closes: (more.at ?? 0) + grace * 1000,
        exits: (more.at ?? 0) + grace * 1000,
        code: 137,
        reason: 'Error',
        ...more,
      }),
    /** A restart of the container, after an exit at `at`. */
    crash(pod, at, reason = 'Error', code = 137) {
      const lastExit = { code, reason, finishedAt: toSecond(origin + at) };
      return self.state(pod, at + 100, { containers: [{ ...running[0], restarts: 1, lastExit }] });
    },
    without(kind) {
      entries.splice(0, Infinity, ...entries.filter((entry) => entry.kind !== kind));
      return self;
    },
    entries() {
      const ready = new Set();
      const lists = listings
        .toSorted((one, other) => one.at - other.at)
        .map(({ pod, at, listed }) => {
          ready[listed ? 'add' : 'delete'](pod);
          return { kind: 'endpoints', at: origin + at, ready: [...ready] };
        });
      return [...entries, ...lists].toSorted((one, other) => one.at - other.at);
    },
    timeline: () => new Timeline(self.entries()),
    judge: () => judge(self.timeline()),
    /** The verdict and the causes, as `fail: routing-lag`. */
    outcome() {
      const { verdict, causes } = self.judge();
      return causes.length > 0 ? `${verdict}: ${causes.map(({ id }) => id).join(', ')}` : verdict;
    },
    cause: () => self.judge().causes[0],
  };

  const places = { spec: 'web.yaml:5', pod: 'web.yaml:12', containers: { app: 'web.yaml:14', helper: 'web.yaml:30' } };
  const facts = { type: 'Deployment', name: 'web', replicas: 2, strategy: 'RollingUpdate', serving: 'app', port: 8080 };
  return self
    .add('run', -origin, { format: 2, name: 'web', startedAt: '2027-01-01T00:00:00.000Z', version: '0.1.0' })
    .add('workload', -origin, { ...facts, hasService, places, ...workload })
    .add('settings', -origin, { lagMs, limits, expect, allowedExitCodes })
    .start('a', -9000)
    .start('b', -9000)
    .add('load', -2000, { rate: 300, bulkRate: 0, request: 'GET /', ports, ...load })
    .add('fault', 0, { name: 'rollout', type: 'rollout' })
    .serve('b', 59_000)
    .add('settled', 60_000)
    .add('end', 70_000);
}

/** With no hook, its pod stops listening at the deletion, and the gateway goes on sending. */
export const lagging = (options = {}) =>
  story({ specs: [container('app')], ...options })
    .stop({ closes: 100 })
    .fail([200, 1500, 2900], refused);
