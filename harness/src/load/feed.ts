import type { WatchedPod, WitnessPlan } from '../../agent/plan.ts';
import type { Target } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import type { Recording } from '../timeline/timeline.ts';
import type { Agent } from './agent.ts';
import type { Draft } from './requests.ts';

type Witnessed = Pick<Target, 'serving' | 'readiness' | 'liveness' | 'metrics' | 'host'>;

export function witnessPlan(
  target: Witnessed,
  options: Pick<ParsedScenario['target'], 'shutdownMetric' | 'metricsPort'>,
  [first]: Draft[],
): WitnessPlan | undefined {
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

/** Keeps the agents told of the ready endpoints, and the first of them, as the witness, of the pods to watch. */
export function feed(
  agents: Agent[],
  timeline: Recording,
  addresses: ReadonlyMap<string, string>,
  plan: WitnessPlan | undefined,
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
      .flatMap(({ id, state: { ip }, deletion, goneAt }): WatchedPod[] =>
        ip && goneAt === undefined ? [{ pod: id, ip, closely: outage || deletion !== undefined }] : [],
      );
    if (!plan || JSON.stringify(pods) === told) return;
    told = JSON.stringify(pods);
    quietly(agents[0]!.call('watch', plan, pods));
  }

  route(timeline.now());
  watch();
  return timeline.listen((entry) => {
    if (entry.kind === 'endpoints') return route(entry.at);
    if (entry.kind === 'harm' || entry.kind === 'settled') outage = entry.kind === 'harm' && entry.pod === undefined;
    else if (entry.kind !== 'pod') return;
    watch();
  });
}
