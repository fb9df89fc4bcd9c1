import { details } from '../../wire/outcomes.ts';
import { routes } from '../../wire/routes.ts';
import type { Incident } from '../analysis/incidents.ts';

/** Behind a proxy, a reset and a close look the same. */
const mayHaveQueued = ({ failure: { route, error, detail, reuse } }: Incident): boolean =>
  error === 'cut' && !reuse && (routes[route].proxied || detail === details.reset);

/**
 * A listener that closes resets the connections that wait in its queue, and only a pod that is still routed to has any.
 * They are part of the routing lag, unless the pod also dropped a request that it had taken up.
 */
export function withoutBacklog<Label>(groups: Map<Label | 'routing-lag' | 'requests-cut', Incident[]>): typeof groups {
  const [lagging = [], cuts = []] = [groups.get('routing-lag'), groups.get('requests-cut')];
  const podsOf = (incidents: Incident[]) => new Set(incidents.map(({ pod }) => pod));
  const queued = podsOf(lagging).difference(podsOf(cuts.filter((cut) => !mayHaveQueued(cut))));
  const { backlog, others } = Object.groupBy(cuts, ({ pod }) => (queued.has(pod) ? 'backlog' : 'others'));
  if (!backlog) return groups;
  groups.set(
    'routing-lag',
    lagging.concat(backlog).sort((one, other) => one.failure.at - other.failure.at),
  );
  if (others) groups.set('requests-cut', others);
  else groups.delete('requests-cut');
  return groups;
}
