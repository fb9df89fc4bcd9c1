import type { Facts } from '../../analysis/facts.ts';
import type { Shutdown } from '../../analysis/shutdowns.ts';
import { drainSecondsOf, marginSeconds } from '../../policy/policy.ts';
import type { Step } from './cure.ts';
import { stackOf } from './processes.ts';
import type { Stack } from './stacks.ts';
import { longerGrace, longerSleep } from './timing.ts';

/** The table's handlers are for HTTP/1.1. */
function httpStack(container: string, facts: Facts): Stack | undefined {
  const { protocols = [] } = facts.load ?? {};
  return protocols.every((protocol) => protocol === 'http') && facts.isLoaded ? stackOf(container, facts) : undefined;
}

const withPort = (text: string | undefined, { workload }: Facts): Step[] =>
  text ? [text.replace('PORT', String(workload?.port ?? 8080))] : [];

const warningOf = ({ load }: Facts): string =>
  load?.protocols?.some((protocol) => protocol === 'grpc' || protocol === 'http2')
    ? 'send GOAWAY'
    : 'answer with "Connection: close"';

/** The stopping pods were seen to tell their clients to go. */
const warnsAlready = ({ shutdowns }: Facts): boolean =>
  shutdowns.some(({ pod }) =>
    pod.observations.keepalive
      ?.map(({ value }) => value)
      .join()
      .includes('on,off'),
  );

/** A new handler must not take away a wait in the old one that was all that outlasted the lag. */
function keepWaiting(facts: Facts): Step[] {
  const { shutdowns, settings } = facts;
  const waited = shutdowns.find(
    ({ main: { spec, sleptMs }, deletedAt, stoppedAt = 0 }) =>
      !spec.sidecar &&
      (!spec.hook || sleptMs > 0) &&
      sleptMs < settings.lagMs &&
      stoppedAt - deletedAt >= settings.lagMs,
  );
  return waited
    ? ['Today its own code waits the lag out. Keep that wait, or move it to a hook.', ...longerSleep(waited, facts)]
    : [];
}

export function drainSteps(container: string, facts: Facts): Step[] {
  const stack = httpStack(container, facts);
  const warning = warnsAlready(facts) ? '' : ` ${warningOf(facts)},`;
  const mustPause = facts.load?.ports.some(({ idempotent }) => !idempotent) && !warnsAlready(facts);
  return [
    `On SIGTERM,${warning} stop accepting, wait for the requests in flight, and only then exit.`,
    ...withPort(stack?.drain, facts),
    ...(mustPause ? withPort(stack?.pause ?? 'Go on serving for a second before you stop accepting.', facts) : []),
    ...keepWaiting(facts),
  ];
}

export const pauseSteps = (container: string, facts: Facts): Step[] => [
  warnsAlready(facts)
    ? 'On SIGTERM, pause for a second before you close the server, so that every connection in use hears its warning first.'
    : `On SIGTERM, pause for a second before you close the server, and ${warningOf(facts)} from the signal on.`,
  ...withPort(httpStack(container, facts)?.pause, facts),
  ...keepWaiting(facts),
];

export const unusedConnectionSteps = (container: string, facts: Facts): Step[] => [
  'As you close the server, close each connection that has no request on it. A proxy may keep one open that it has never used.',
  ...withPort(httpStack(container, facts)?.unused, facts),
];

export const streamSteps = (container: string, facts: Facts): Step[] => [
  'On SIGTERM, end the open streams yourself, each with its close frame or its end, and close their connections: closing the server does not.',
  ...withPort(stackOf(container, facts)?.streams, facts),
];

export const serveSteps = (container: string, facts: Facts): Step[] => [
  'After SIGTERM, go on serving every request as before, and let only the readiness endpoint turn 503. Close the database pool and other clients last, once the server has drained.',
  ...withPort(stackOf(container, facts)?.serve, facts),
];

/** A drain timeout above the longest request and the one that cut it, and a grace period that holds it. */
export function timeoutSteps(shutdown: Shutdown, longestMs: number, facts: Facts): Step[] {
  const container = shutdown.main.spec.name;
  const seconds = Math.max(drainSecondsOf(facts.settings.policy), Math.ceil(longestMs / 1000) + marginSeconds.grace);
  const timeout = stackOf(container, facts)?.timeout;
  return [
    `Raise the server's own drain timeout to ${seconds} s.`,
    ...(!timeout
      ? []
      : [typeof timeout === 'function' ? timeout(seconds) : { type: 'flag' as const, container, ...timeout, seconds }]),
    ...longerGrace(shutdown, facts, seconds * 1000),
  ];
}
