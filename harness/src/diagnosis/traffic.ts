import { formatSeconds } from '../support/duration.ts';
import { smallest } from '../support/numbers.ts';
import type { Facts, Failed } from '../analysis/facts.ts';
import type { Shutdown } from '../analysis/shutdowns.ts';
import type { Blame, Blamed } from './blame.ts';
import type { Explainer, Explanation, Findings } from './cause.ts';

/** The explainer of a cause that holds when some failed requests are put down to it. */
export const whenBlamed =
  (blame: Blame, explain: (blamed: Blamed, findings: Findings) => Explanation): Explainer =>
  (findings) =>
    findings.blames[blame] && explain(findings.blames[blame], findings);

export const endOf = ({ at, ms }: Failed): number => at + ms;

export const eachShutdown = ({ byPod }: Blamed, facts: Facts): [Shutdown, Failed[]][] =>
  [...byPod].map(([pod, failures]) => [facts.shutdownOf(pod.id)!, failures]);

/** When the first failures ended, measured from SIGTERM. */
export function onset(pods: [Shutdown, Failed[]][]): string {
  // A native sidecar that takes the traffic gets its signal last, once the application behind it has gone.
  const signalOf = ({ main, endings }: Shutdown): number => (main.spec.sidecar ? endings[0]! : main).signalAt;
  const ms = smallest(pods.map(([shutdown, own]) => smallest(own.map(endOf)) - signalOf(shutdown)));
  return ms < -250 && pods.some(([{ main }]) => main.spec.hook)
    ? `${formatSeconds(-ms)} before SIGTERM, in the hook`
    : `${formatSeconds(Math.max(0, ms))} after SIGTERM`;
}

/** Names the ports that something happened on, when several were tested. */
export function onPorts(entries: { port?: number }[], { load }: Facts): string {
  const ports = new Set(entries.map(({ port }) => port));
  const names = (load?.ports ?? []).filter(({ port }) => ports.has(port)).map(({ name }) => name);
  return load && load.ports.length > 1 ? ` on port ${names.join(' and ')}` : '';
}
