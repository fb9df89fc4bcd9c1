import type { WatchedPod, PollPlan } from '../../wire/plan.ts';
import type { Target } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import type { Pod } from '../timeline/pods.ts';
import type { Recording } from '../timeline/timeline.ts';
import type { Agent } from './agent.ts';
import type { Draft } from './requests.ts';

type Polled = Pick<Target, 'serving' | 'readiness' | 'liveness' | 'metrics' | 'host'>;

export function pollPlan(
  target: Polled,
  options: Pick<ParsedScenario['target'], 'shutdownMetric' | 'metricsPort'>,
  [first]: Draft[],
): PollPlan | undefined {
  const { serving, readiness, liveness, metrics, host } = target;
  const port = serving?.port ?? readiness?.port ?? liveness?.port ?? options.metricsPort ?? metrics?.port;
  if (port === undefined) return undefined;
  // Only a port that is known to speak HTTP/1.1 is asked more than whether it accepts.
  const own =
    serving && first?.protocol !== 'grpc' && first?.protocol !== 'http2' ? { port, tls: serving.tls } : undefined;
  const quick = [liveness, readiness].find((endpoint) => endpoint?.port === port);
  const scraped = options.metricsPort ? { tls: false, ...metrics, port: options.metricsPort } : (metrics ?? own);
  return {
    port,
    metricName: options.shutdownMetric,
    headers: host ? { host } : {},
    asks: {
      answer: quick ?? (own && first?.protocol === 'http' ? { ...own, path: '/' } : undefined),
      ready: readiness,
      live: liveness,
      metric: scraped && { path: '/metrics', ...scraped },
    },
  };
}

/**
 * When the poller must start on a deleted pod: a second before anything in it can learn of the deletion. Only the
 * kubelet's own sleep is sure to hold that back.
 */
export function watchedFrom({ specs, deletion }: Pod): number {
  if (!deletion) return Infinity;
  const sleeps = specs.map(({ hook }) => (hook?.action === 'sleep' ? (hook.seconds ?? 0) * 1000 : 0));
  return deletion.earliest + Math.min(deletion.graceMs, ...sleeps) - 1000;
}

/** Keeps the agents told of the ready endpoints, and the first of them, as the poller, of the pods to watch. */
export function feed(
  agents: Agent[],
  timeline: Recording,
  addresses: ReadonlyMap<string, string>,
  plan: PollPlan | undefined,
): Disposable {
  let [outage, told] = [false, ''];
  // A call is lost only when the run is over.
  const quietly = (call: Promise<unknown>): void => void call.catch(() => {});

  function route(at: number): void {
    const ready = [...addresses].map(([pod, ip]) => ({ pod, ip }));
    for (const agent of agents) quietly(agent.call('route', at + agent.offsetMs, ready));
  }

  function watch(): void {
    const pods = timeline.pods
      .all()
      .filter(({ state, goneAt }) => state.ip && goneAt === undefined)
      .map((pod): WatchedPod => ({
        pod: pod.id,
        ip: pod.state.ip!,
        closely: outage || timeline.now() >= watchedFrom(pod),
      }));
    if (!plan || JSON.stringify(pods) === told) return;
    told = JSON.stringify(pods);
    quietly(agents[0]!.call('watch', plan, pods));
  }

  route(timeline.now());
  watch();
  const stack = new DisposableStack();
  stack.use(setInterval(watch, 100));
  stack.use(
    timeline.listen((entry) => {
      if (entry.kind === 'endpoints') return route(entry.at);
      if (entry.kind === 'harm' || entry.kind === 'settled') outage = entry.kind === 'harm' && entry.pod === undefined;
      else if (entry.kind !== 'pod') return;
      watch();
    }),
  );
  return stack;
}
