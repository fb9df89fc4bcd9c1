import { sliceMs } from '../../wire/outcomes.ts';
import type { Entry } from '../timeline/entries.ts';
import type { Facts, Failed } from './facts.ts';
import { learnedAt } from './shutdowns.ts';

type Served = Entry<'served'>;

const isRedirect = (status: number): boolean => status >= 300 && status < 400;

/**
 * The replies that passed for successes and are none, as failures: those whose status only stopping pods gave, and
 * redirects from a service that gave none before the faults. A status that the user named is always right.
 */
export function oddStatuses({ timeline, load, shutdowns, shutdownOf, firstFaultAt }: Facts): Failed[] {
  const keyOf = ({ port = 0, status }: Pick<Served, 'port' | 'status'>): number => port * 1000 + status;
  const atRest = new Set(
    load?.ports.flatMap(({ port, statuses = [] }) => statuses.map((status) => keyOf({ port, status }))),
  );
  for (const slice of timeline.all('served')) if (slice.at < firstFaultAt) atRest.add(keyOf(slice));
  const others = timeline.all('served').filter((slice) => atRest.size > 0 && !atRest.has(keyOf(slice)));

  function metShutdown({ pod, at, maxMs }: Served): boolean {
    const met = pod === undefined ? shutdowns : [shutdownOf(pod)];
    return met.some((each) => each && at + sliceMs + maxMs >= learnedAt(each) && at <= each.exitAt);
  }
  const usual = new Set(others.filter((slice) => !isRedirect(slice.status) && !metShutdown(slice)).map(keyOf));
  return others
    .filter((slice) => !usual.has(keyOf(slice)))
    .flatMap(({ at, route, pod, port, status, maxMs, count }) =>
      // A slice does not tell when in it each request was sent. At its end, none seems to come before its cause.
      Array.from({ length: count }, (): Failed => ({
        kind: 'failed',
        at: at + sliceMs,
        route,
        pod,
        port,
        error: 'status',
        status,
        ms: maxMs,
      })),
    );
}
