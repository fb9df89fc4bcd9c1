import type { PollPlan, WatchedPod } from '../../wire/plan.ts';
import { isHttp2 } from '../../wire/protocols.ts';
import type { Target } from '../manifests/types.ts';
import type { ParsedScenario } from '../scenario/schema.ts';
import type { Pod } from '../timeline/pods.ts';
import type { Recording } from '../timeline/timeline.ts';
import { tell, type Agent } from './agent.ts';
import type { Draft } from './requests.ts';

type Polled = Pick<Target, 'serving' | 'readiness' | 'liveness' | 'metrics' | 'host'> &
  Partial<Pick<Target, 'otherPorts'>>;

export function pollPlan(
  target: Polled,
  options: Pick<ParsedScenario['target'], 'shutdownMetric' | 'metricsPort'>,
  [first]: Draft[],
): PollPlan | undefined {
  const { serving, readiness, liveness, metrics, host, otherPorts = [] } = target;
  const port = serving?.port ?? readiness?.port ?? liveness?.port ?? options.metricsPort ?? metrics?.port;
  if (port === undefined) return undefined;
  // Only a port that is known to speak HTTP/1.1 is asked more than whether it accepts.
  const own = serving && !(first && isHttp2(first)) ? { port, tls: serving.tls } : undefined;
  const quick = [liveness, readiness].find((endpoint) => endpoint?.port === port);
  const scraped = options.metricsPort ? { tls: false, ...metrics, port: options.metricsPort } : (metrics ?? own);
  return {
    port,
    otherPorts: otherPorts.flatMap((other) => other.serving?.port ?? []),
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

/** Keeps an agent told of the pods to poll, and of those to poll closely. `ownOf` has what differs in a pod of another version. */
export function pollPods(
  agent: Agent,
  timeline: Recording,
  plan: PollPlan | undefined,
  ownOf?: (pod: Pod) => Pick<WatchedPod, 'ports' | 'asks'>,
): Disposable {
  let [outage, told] = [false, ''];

  function update(): void {
    const pods = timeline.pods.all().flatMap((pod): WatchedPod | [] => {
      const { ip } = pod.state;
      if (!ip || pod.goneAt !== undefined) return [];
      return { pod: pod.id, ip, ...ownOf?.(pod), closely: outage || timeline.now() >= watchedFrom(pod) };
    });
    if (!plan || JSON.stringify(pods) === told) return;
    told = JSON.stringify(pods);
    tell(agent.call('watch', plan, pods));
  }

  update();
  const stack = new DisposableStack();
  // A sleep ends with no entry to say so.
  stack.use(setInterval(update, 100));
  stack.use(
    timeline.listen((entry) => {
      if (entry.kind === 'intendedDisruption') outage = entry.what === 'dependency';
      else if (entry.kind === 'settled') outage = false;
      else if (entry.kind !== 'pod' && entry.kind !== 'container') return;
      update();
    }),
  );
  return stack;
}
