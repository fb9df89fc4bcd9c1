import { formatSeconds } from '../../support/duration.ts';
import { largest, smallest } from '../../support/numbers.ts';
import { formatCount, plural } from '../../support/text.ts';
import type { Pod } from '../../timeline/pods.ts';
import type { Blame, Blamed, Blames } from '../blame.ts';
import type { Facts, Failed } from '../../analysis/facts.ts';
import { stoppedTooEarly } from '../sidecar-order.ts';
import { summarize } from '../../analysis/requests.ts';
import type { Cause } from '../../result/result.ts';
import type { Shutdown } from '../../analysis/shutdowns.ts';
import { lastWords, placeOf, podsOfAll, recipeFor, sleepFix, sleepSecondsFor, times } from './wording.ts';

type Explainer = (blamed: Blamed, facts: Facts) => Omit<Cause, 'id'>;

const endOf = ({ at, ms }: Failed): number => at + ms;

const eachShutdown = ({ byPod }: Blamed, facts: Facts): [Shutdown, Failed[]][] =>
  [...byPod].map(([pod, failures]) => [facts.shutdownOf(pod.id)!, failures]);

/** Pods that had been ready, and were not when the Service emptied, though nobody had deleted them. */
const lapsed = ({ timeline, spansWithNoEndpoint }: Facts): Pod[] =>
  timeline.pods
    .all()
    .filter(({ readyAt = Infinity, deletion }) =>
      spansWithNoEndpoint.some(({ from }) => readyAt < from - 1000 && from + 1500 < (deletion?.earliest ?? Infinity)),
    );

const noCapacity: Explainer = ({ failures }, facts) => {
  const { type, strategy, replicas = 2 } = facts.workload!;
  const longest = largest([0, ...facts.spansWithNoEndpoint.map(({ from, to }) => to - from)]);
  const empty = `no pod was ready for ${formatSeconds(longest)}${facts.spansWithNoEndpoint.length > 1 ? ` at the longest, ${times(facts.spansWithNoEndpoint.length)}` : ''} (${summarize(failures)})`;
  const unready = lapsed(facts);
  if (unready.length > 0) {
    return {
      evidence: `${plural(unready.length, 'pod')} that nobody had deleted stopped being ready, and ${empty}.`,
      fix: 'Find out from the report why their readiness probe failed. If the load of a lost pod is too much for the rest, add a replica or lower --rate.',
    };
  }
  const rolling = {
    Deployment: '  strategy: { type: RollingUpdate, rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }',
    DaemonSet: '  updateStrategy: { rollingUpdate: { maxSurge: 1, maxUnavailable: 0 } }',
  }[type];
  const lines = [replicas < 2 && '  replicas: 2', (replicas >= 2 || strategy === 'Recreate') && rolling].filter(
    Boolean,
  );
  const shape = type === 'DaemonSet' ? 'a DaemonSet' : `${plural(replicas, 'replica')} and the ${strategy} strategy`;
  return {
    evidence: `With ${shape}, ${empty}.`,
    fix: `${placeOf(facts, 'spec')}:\n${lines.join('\n') || `  replicas: ${replicas + 1}`}`,
  };
};

const sidecarOrder: Explainer = (blamed, facts) => {
  const pods = eachShutdown(blamed, facts);
  const [shutdown, [first]] = pods[0]!;
  const early = stoppedTooEarly(shutdown, first!)!;
  const stayer = early === shutdown.main ? shutdown.endings[0]! : shutdown.main;
  const since = (at: number): string => formatSeconds(Math.max(0, at - shutdown.deletedAt));
  const together = early !== shutdown.main && endOf(first!) >= stayer.signalAt - 250;
  return {
    evidence:
      `In ${podsOfAll(pods.length, facts)}, container "${early.spec.name}" was stopped ${since(early.signalAt)} after deletion, while ` +
      `"${stayer.spec.name}" ran until ${since(stayer.exit?.at ?? shutdown.exitAt)}. Errors began at ${since(endOf(first!))} (${summarize(blamed.failures)}).` +
      (together
        ? ` By then "${stayer.spec.name}" had its own signal: if it does not use "${early.spec.name}", its drain is at fault.`
        : ''),
    // As a native sidecar, a proxy in front would outlive the application, and answer 502 on its open connections.
    fix:
      early === shutdown.main
        ? `It takes the traffic, so it must outlast the lag and drain first. ${sleepFix(facts, shutdown, early, sleepSecondsFor(facts))}\nThen have "${stayer.spec.name}" sleep a few seconds longer than that.`
        : `${placeOf(facts, { container: early.spec.name })}: give it a preStop sleep that outlasts "${stayer.spec.name}". If it only helps that one, make it a native sidecar instead, which stops after the others. Move it to initContainers, with:\n  restartPolicy: Always`,
  };
};

const readyTooEarly: Explainer = ({ failures, byPod }, facts) => {
  const longest = largest(
    [...byPod].map(([pod, own]) => own.at(-1)!.at - Math.min(pod.readyAt ?? Infinity, own[0]!.at)),
  );
  const { specs } = byPod.keys().next().value!;
  const { name, hasReadinessProbe } = specs.find((spec) => spec.name === facts.workload?.serving) ?? specs[0]!;
  const place = placeOf(facts, { container: name });
  return {
    evidence:
      `${plural(byPod.size, 'new pod')} failed requests for up to ${formatSeconds(longest)} after counting as ready (${summarize(failures)}). ` +
      `Container "${name}" has ${hasReadinessProbe ? 'a readiness probe that passed too soon' : 'no readiness probe'}.`,
    fix: hasReadinessProbe
      ? `${place}: point readinessProbe at an endpoint that succeeds only once the service can do its real work.`
      : `${place}, with a path that succeeds only once the service can work:\n  readinessProbe: { httpGet: { path: /health/ready, port: ${facts.workload?.port} }, periodSeconds: 2 }`,
  };
};

const routingLag: Explainer = (blamed, facts) => {
  const pods = eachShutdown(blamed, facts).map(([shutdown, own]) => {
    const stoppedAt = Math.min(shutdown.stoppedAt ?? Infinity, smallest(own.map(endOf)));
    return {
      shutdown,
      after: Math.max(0, stoppedAt - shutdown.deletedAt),
      more: Math.max(0, own.at(-1)!.at - stoppedAt),
    };
  });
  const { shutdown: first } = pods[0]!;
  const sleep = Math.max(
    sleepSecondsFor(facts),
    Math.ceil(largest(pods.map(({ after, more }) => after + more)) / 1000) + 2,
  );
  const routes = new Set(blamed.failures.map(({ route }) => route));
  const sender = routes.has('url') ? 'the ingress' : routes.has('gateway') ? 'the gateway' : 'the Service';
  return {
    evidence:
      `${podsOfAll(pods.length, facts)} stopped listening ${formatSeconds(smallest(pods.map(({ after }) => after)))} after deletion, and ` +
      `${sender} sent to ${pods.length === 1 ? 'it' : 'them'} for ${formatSeconds(largest(pods.map(({ more }) => more)))} more (${summarize(blamed.failures)}).`,
    fix: facts.workload?.listsUnready
      ? 'Take publishNotReadyAddresses off the Service that carries traffic: it keeps a terminating pod listed to the end.'
      : first.main.hookFailure
        ? `This follows from the failed hook, which must hold SIGTERM back for ${sleep} s.`
        : sleepFix(facts, first, first.main, sleep),
  };
};

/** When the first failures ended, measured from SIGTERM. */
function onset(pods: [Shutdown, Failed[]][]): string {
  // A native sidecar that takes the traffic gets its signal last, once the application behind it has gone.
  const signalOf = ({ main, endings }: Shutdown): number => (main.spec.sidecar ? endings[0]! : main).signalAt;
  const ms = smallest(pods.map(([shutdown, own]) => smallest(own.map(endOf)) - signalOf(shutdown)));
  return ms < -250 && pods.some(([{ main }]) => main.spec.hook)
    ? `${formatSeconds(-ms)} before SIGTERM, in the hook`
    : `${formatSeconds(Math.max(0, ms))} after SIGTERM`;
}

const errorsWhileDraining: Explainer = (blamed, facts) => ({
  evidence: `${podsOfAll(blamed.byPod.size, facts)} answered with errors from ${onset(eachShutdown(blamed, facts))} (${summarize(blamed.failures)}).`,
  fix:
    'In the code, serve every request that still arrives. Close the database pool and other clients last, after the server has ' +
    `drained, and let only the readiness endpoint turn 503.\n${recipeFor(facts)}`,
});

const requestsCut: Explainer = (blamed, facts) => {
  const streams = blamed.failures.some(({ detail }) => detail?.startsWith('no '));
  const idle = blamed.failures.every(({ detail }) => detail === 'missing GOAWAY');
  const raced = facts.timeline.all('raced').filter(({ pod }) => blamed.byPod.has(facts.timeline.pods.get(pod)!)).length;
  const more = raced > 0 ? `, and ${formatCount(raced)} more that had only just been sent` : '';
  return {
    evidence:
      `${podsOfAll(blamed.byPod.size, facts)} dropped ${streams ? 'open streams with no goodbye' : idle ? 'HTTP/2 connections with no GOAWAY' : 'requests in flight'} ` +
      `${onset(eachShutdown(blamed, facts))} (${summarize(blamed.failures)}${more}). A sleep does not move a connection that is already open.`,
    fix:
      `In the code, on SIGTERM stop accepting, ${streams ? 'send each stream its close frame or its end' : 'answer with "Connection: close" (GOAWAY on HTTP/2)'}, ` +
      `wait for what is in flight, and only then exit.\n${recipeFor(facts)}`,
  };
};

const unexplained: Explainer = ({ failures, byPod }, facts) => {
  const [pod] = byPod.keys();
  const from = formatSeconds(Math.max(0, failures[0]!.at - facts.firstFaultAt));
  const crash = pod?.crashes.at(-1);
  const where = pod
    ? `on ${plural(byPod.size, 'pod')}, with no start or stop to explain it`
    : 'and no pod was seen to cause them';
  return {
    evidence:
      `${plural(failures.length, 'request')} failed from ${from} after the first fault, ${where} (${summarize(failures)}).` +
      (crash
        ? ` Container "${crash.container}" of ${pod!.state.name} exited with ${crash.code}.${lastWords(pod)}`
        : ''),
    fix: 'Find them on the time axis of the report. The service may fail now and then at rest, or lack the capacity to lose a pod at this --rate.',
  };
};

const explainers = {
  'no-capacity': noCapacity,
  'sidecar-order': sidecarOrder,
  'ready-too-early': readyTooEarly,
  'routing-lag': routingLag,
  'errors-while-draining': errorsWhileDraining,
  'requests-cut': requestsCut,
  unexplained,
} satisfies Partial<Record<Blame, Explainer>>;

/** Why requests failed. */
export function trafficCauses(facts: Facts, blames: Blames): Cause[] {
  return (Object.keys(explainers) as (keyof typeof explainers)[]).flatMap((id) => {
    const blamed = blames[id];
    return blamed ? [{ id, ...explainers[id](blamed, facts) }] : [];
  });
}
