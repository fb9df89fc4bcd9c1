import { isViaIngress, type Route } from '../../../wire/routes.ts';
import type { Obligation } from './obligation.ts';

/** The requests reached the pods, on each route to each port that takes users' traffic. */
export const reach: Obligation = ({ timeline, load, isLoaded, firstFaultAt }) => {
  if (!isLoaded) return [];
  if (!load) return ['No load was started.'];
  const keyOf = (route: Route, port: number | undefined): string => `${route} ${port}`;
  const [reached, fromPods, fromIngress] = [new Set<string>(), new Set<number>(), new Set<number>()];
  for (const slice of timeline.all('served')) {
    reached.add(keyOf(slice.route, slice.port));
    if (slice.at < firstFaultAt) (isViaIngress(slice) ? fromIngress : fromPods).add(slice.status);
  }
  const [own] = fromPods.size > 0 && fromIngress.isDisjointFrom(fromPods) ? fromIngress : [];
  return [
    ...load.ports.flatMap(({ port, name, routes }) =>
      routes.map(
        (route) => !reached.has(keyOf(route, port)) && `No request on the route ${route} reached port ${name}.`,
      ),
    ),
    own !== undefined && {
      reason: `The ingress answered ${own}, which no pod did, so its requests may never have reached them.`,
      advice: 'Give --url the address at which the ingress passes requests on.',
    },
  ];
};
