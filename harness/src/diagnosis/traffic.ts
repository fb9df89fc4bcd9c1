import { keepsConnections } from '../../wire/routes.ts';
import { formatRange } from '../support/duration.ts';
import { smallest } from '../support/numbers.ts';
import type { Facts, Failed } from '../analysis/facts.ts';
import { closedAt } from '../analysis/observations.ts';
import { firstSignalled, type Shutdown } from '../analysis/shutdowns.ts';
import type { Some } from '../support/lists.ts';
import type { Blame, Blamed } from './blame.ts';
import type { Explainer, Explanation, Findings } from './cause.ts';

/** The explainer of a cause that holds when some failed requests are put down to it. */
export const whenBlamed =
  (blame: Blame, explain: (blamed: Blamed, findings: Findings) => Explanation | undefined): Explainer =>
  (findings) =>
    findings.blames[blame] && explain(findings.blames[blame], findings);

export const endOf = ({ at, ms }: Failed): number => at + ms;

/** The failures of each pod that was stopping. */
export const eachShutdown = ({ byPod }: Blamed, facts: Facts): [Shutdown, Some<Failed>][] =>
  [...byPod].flatMap(([pod, failures]) => {
    const shutdown = facts.shutdownOf(pod.id);
    return shutdown ? [[shutdown, failures]] : [];
  });

/** When the first failures ended, measured from SIGTERM. */
export function onset(pods: [Shutdown, Failed[]][]): string {
  const delays = pods.map(([shutdown, own]) => smallest(own.map(endOf)) - firstSignalled(shutdown).signalAt);
  return smallest(delays) < -250 && pods.some(([{ main }]) => main.spec.hook)
    ? `${formatRange(delays.map((ms) => Math.max(0, -ms)))} before SIGTERM, in the hook`
    : `${formatRange(delays.map((ms) => Math.max(0, ms)))} after SIGTERM`;
}

/** Well after its port had closed, it still took new requests on kept connections, and so never told them to go. */
export const keptServing = ({ pod, stoppedAt = Infinity }: Shutdown, { timeline }: Facts): boolean =>
  timeline
    .all('served')
    .some(
      (slice) =>
        slice.pod === pod.id && keepsConnections(slice) && slice.at > stoppedAt + 500 && slice.port === undefined,
    );

/** The connections that it had just before its kill, if its port was closed by then and the kill cut no request. */
export function unusedConnections({ pod }: Shutdown, { timeline }: Facts): number {
  const open = timeline.all('openConnections').find((entry) => entry.pod === pod.id);
  if (!open || (closedAt(pod) ?? Infinity) > open.at) return 0;
  const wasInUse = timeline.all('failed').some((failure) => failure.pod === pod.id && endOf(failure) > open.at);
  return wasInUse ? 0 : open.count;
}

/** Names the ports that something happened on, when several were tested. */
export function onPorts(entries: { port?: number }[], { load }: Facts): string {
  const ports = new Set(entries.map(({ port }) => port));
  const names = (load?.ports ?? []).filter(({ port }) => ports.has(port)).map(({ name }) => name);
  return load && load.ports.length > 1 ? ` on port ${names.join(' and ')}` : '';
}
