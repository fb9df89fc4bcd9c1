import { routes, type Route } from '../../wire/routes.ts';
import type { Facts } from './facts.ts';
import { closedAt } from './observations.ts';
import type { Shutdown } from './shutdowns.ts';
import { tolerances } from './tolerances.ts';

/** When a pod was deleted, at the latest. One that slept its hook out was deleted that long before it closed. */
export function deletedBy({ pod, main, deletedAt }: Shutdown): number {
  return Math.min(deletedAt, main.sleptMs > 0 ? (closedAt(pod) ?? Infinity) - main.sleptMs : Infinity);
}

/** Until when a route goes on sending to a pod that left the Service's endpoints at `from`. */
export function lagEndsAt(route: Route, from: number, { settings }: Facts): number {
  const lagMs =
    routes[route].follows === 'kube-proxy' ? Math.max(tolerances.kubeProxyMs, settings.lagMs) : settings.lagMs;
  return from + lagMs + tolerances.lagEndMs;
}

/** Until when a route was meant to send to a deleted pod. Past that, the harness or the cluster was late. */
export function routedUntil(route: Route, shutdown: Shutdown, facts: Facts): number {
  const deletedAt = deletedBy(shutdown);
  const delistedAt = shutdown.pod.delistedAt ?? deletedAt;
  const from = facts.workload?.listsUnready
    ? delistedAt
    : Math.min(Math.max(delistedAt, deletedAt), deletedAt + tolerances.delistingMs);
  return lagEndsAt(route, from, facts);
}
