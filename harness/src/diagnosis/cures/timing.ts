import type { Facts } from '../../analysis/facts.ts';
import { firstSignalled, type Shutdown } from '../../analysis/shutdowns.ts';
import type { Change } from '../../manifests/edit/change.ts';
import { lengthenSleeps, sleepSecondsFor, type Timing } from '../../policy/policy.ts';
import { largest } from '../../support/numbers.ts';

/** By how much an application outsleeps the proxy in front of it, which drains meanwhile. */
const proxyDrainSeconds = 5;

export const policySleep = ({ settings }: Facts): number => sleepSecondsFor(settings.lagMs, settings.policy);

/** The pod's hooks and grace period, and the longest that a shutdown was seen to take after its last signal. */
export function timingOf({ endings, pod }: Shutdown, { shutdowns, load }: Facts): Timing {
  const shutdownMs = largest([
    load?.slowestMs ?? 0,
    ...shutdowns.flatMap((each) =>
      each.endings.map(({ exit, signalAt, killed }) => (exit && !killed ? exit.at - signalAt : 0)),
    ),
  ]);
  return {
    sleepSeconds: new Map(
      endings
        .filter(({ spec }) => !spec.sidecar)
        .map(({ spec: { name, hook } }) => [name, hook?.seconds ?? hook?.sleepsFirst ?? 0]),
    ),
    graceSeconds: pod.deletion.graceMs / 1000,
    shutdownMs,
  };
}

/** A sleep in the container that takes the traffic, with all that must grow with it. */
export function longerSleep(shutdown: Shutdown, facts: Facts, seconds = policySleep(facts)): Change[] {
  const { name } = firstSignalled(shutdown).spec;
  return lengthenSleeps(timingOf(shutdown, facts), new Map([[name, seconds]]), facts.settings.policy);
}

/** The proxy that takes the traffic outlasts the lag, and the application behind it outlasts the proxy's drain. */
export function proxyStopsFirst(shutdown: Shutdown, application: string, facts: Facts): Change[] {
  const timing = timingOf(shutdown, facts);
  const { name: proxy, sidecar } = shutdown.main.spec;
  const seconds = Math.max(policySleep(facts), timing.sleepSeconds.get(proxy) ?? 0);
  const drainSeconds = proxyDrainSeconds + Math.floor((facts.load?.slowestMs ?? 0) / 1000);
  return [
    // As a native sidecar, it would outlive the application, and answer 502 on its open connections.
    ...(sidecar ? [{ type: 'move', container: proxy, to: 'containers' } as const] : []),
    ...lengthenSleeps(
      timing,
      new Map([
        [proxy, seconds],
        [application, seconds + drainSeconds],
      ]),
      facts.settings.policy,
    ),
  ];
}

/** The policy's grace period, if the pod's is shorter, with room for a shutdown of this length. */
export function longerGrace(shutdown: Shutdown, facts: Facts, shutdownMs = 0): Change[] {
  const timing = timingOf(shutdown, facts);
  return lengthenSleeps(
    { ...timing, shutdownMs: Math.max(shutdownMs, timing.shutdownMs ?? 0) },
    new Map(),
    facts.settings.policy,
  );
}
