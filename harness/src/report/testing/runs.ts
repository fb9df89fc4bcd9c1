import { findingsOfAll } from '../../diagnosis/index.ts';
import { resultOfFindings } from '../../result/judge.ts';
import { resultOf } from '../../result/result.ts';
import { answered, lagging, story } from '../../result/testing/story.ts';
import { Timeline } from '../../timeline/timeline.ts';

/** Text that means something in HTML, XML, Markdown, Prometheus's format or a shell. */
export const markup = `</script></pre><img src=x onerror="window.ran=1"><!-- ]]> &amp; 'a' \\ | *b* [c](d) \`e\` $(f)`;

/**
 * The entries of a run in which a pod is deleted every 20 s from 5 s on, one for each of `drainsMs`. With no sleep,
 * each gives 30 502s in the 3 s of routing lag. With `logged`, a log line has the drain's exact length.
 */
export function entriesOf({
  name = 'web',
  text = 'web',
  day = 1,
  sleepSeconds = 5,
  graceSeconds = 30,
  drainsMs = [1000, 1000, 1000],
  logged = true,
  killedOnPurpose = false,
} = {}) {
  const specs = [{ name: 'app', image: 'web:1', sidecar: false, hook: { action: 'sleep', seconds: sleepSeconds } }];
  const running = [{ name: 'app', running: true, restarts: 0 }];
  const state = (number, at, more) => ({
    kind: 'pod',
    at,
    pod: `p${number}`,
    name: `${text}-${number}`,
    ready: true,
    containers: running,
    ...more,
  });
  const list = (at, ...numbers) => ({ kind: 'endpoints', at, ready: numbers.map((number) => `p${number}`) });
  const start = (number, at) => [
    state(number, at, { ready: false, specs }),
    state(number, at + 1000),
    { kind: 'observation', at: at + 1000, pod: `p${number}`, of: 'port', value: 'open' },
  ];

  function deletion(drainMs, number) {
    const [pod, at] = [`p${number}`, 5000 + number * 20_000];
    const [signalAt, deleted] = [at + sleepSeconds * 1000, { stampedAt: at, graceSeconds }];
    const exitAt = signalAt + drainMs;
    const exit = { code: 0, reason: 'Completed', finishedAt: Math.floor(exitAt / 1000) * 1000 };
    const refusal = { kind: 'failed', route: 'gateway', pod, error: 'refused', status: 502, detail: text, ms: 1 };
    return [
      { kind: 'fault', at, name: `delete ${text}` },
      ...(killedOnPurpose ? [{ kind: 'intendedDisruption', at, what: 'kill', pod }] : []),
      state(number, at, { deletion: deleted }),
      list(at, number + 1),
      ...start(number + 2, at),
      list(at + 1000, number + 1, number + 2),
      { kind: 'observation', at: signalAt, pod, of: 'port', value: 'refused' },
      ...Array.from({ length: sleepSeconds === 0 ? 30 : 0 }, (_, index) => ({ ...refusal, at: at + index * 100 })),
      ...(sleepSeconds === 0
        ? []
        : [{ kind: 'served', at: at + 2900, route: 'gateway', pod, status: 200, count: 1, maxMs: 4 }]),
      { kind: 'log', at: signalAt, pod, container: 'app', line: `bye from ${text}` },
      ...(logged ? [{ kind: 'log', at: exitAt, pod, container: 'app', line: `shutdown duration_ms=${drainMs}` }] : []),
      state(number, exitAt + 1000, { deletion: deleted, containers: [{ ...running[0], exit }], gone: true }),
      { kind: 'settled', at: at + 19_000 },
    ];
  }

  const endsAt = 5000 + drainsMs.length * 20_000;
  const served = Array.from({ length: endsAt / 1000 - 2 }, (_, second) =>
    ['gateway', 'kept'].map((route) => ({
      kind: 'served',
      at: (second + 2) * 1000,
      route,
      status: 200,
      count: 10,
      maxMs: 4,
    })),
  );
  const startedAt = new Date(Date.UTC(2027, 0, day)).toISOString();
  const places = { spec: `${text}.yaml:1`, pod: `${text}.yaml:2`, containers: {} };
  return [
    { kind: 'run', at: 0, format: 2, name, startedAt, version: '0.1.0', command: `no502 verify ${text}` },
    { kind: 'workload', at: 0, type: 'Deployment', name: text, strategy: 'RollingUpdate', hasService: true, places },
    { kind: 'settings', at: 0, lagMs: 3000, limits: {} },
    { kind: 'note', at: 0, text: `A note on ${text}` },
    ...start(0, 0),
    ...start(1, 0),
    list(1000, 0, 1),
    {
      kind: 'load',
      at: 2000,
      rate: 20,
      bulkRate: 0,
      request: `GET /${text}`,
      ports: [{ name: 'http', routes: ['gateway', 'kept'], idempotent: true }],
    },
    ...served.flat(),
    ...drainsMs.flatMap(deletion),
    { kind: 'end', at: endsAt },
  ].toSorted((one, other) => one.at - other.at);
}

export const passing = (options) => entriesOf(options);
export const failing = (options) => entriesOf({ sleepSeconds: 0, ...options });
export const inconclusive = (options) => entriesOf(options).slice(0, -1);

/** A run with a scenario for each list of entries. */
export function runOf(...scenarios) {
  const timelines = scenarios.map((entries) => new Timeline(entries));
  const findings = findingsOfAll(timelines);
  return { timelines, findings, result: resultOf(findings.map(resultOfFindings)) };
}

export const jsonLines = (entries) => entries.map((entry) => `${JSON.stringify(entry)}\n`).join('');

/** The two workloads of an application. While `api` is rolled and refuses requests, `front` passes its errors on. */
export function callerAndDependency(day = 1) {
  const named = (entries, name, calls) =>
    entries.map((entry) => {
      if (entry.kind === 'run')
        return {
          ...entry,
          name,
          application: `shop-${day}`,
          startedAt: new Date(Date.UTC(2027, 0, day)).toISOString(),
        };
      return entry.kind === 'workload' ? { ...entry, name, calls } : entry;
    });
  const front = story()
    .stop({ at: 20_000 })
    .fail([200, 1500], { ...answered(502), pod: 'b' });
  return { front: named(front.entries(), 'front', ['api']), api: named(lagging().entries(), 'api') };
}
