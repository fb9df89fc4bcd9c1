interface RouteTraits {
  /** Who stops sending to a deleted pod: the gateway, kube-proxy, the user's ingress, or nobody while a connection lasts. */
  follows: 'gateway' | 'kube-proxy' | 'ingress' | 'connection';
  /** A proxy stands between, behind which a reset and a close look the same. */
  proxied: boolean;
  /** Evenly at the run's rate, in autocannon's bursts, or one request after another to a stopping pod. */
  timing: 'steady' | 'bursts' | 'back-to-back';
}

export const routes = {
  new: { follows: 'kube-proxy', proxied: false, timing: 'steady' },
  kept: { follows: 'connection', proxied: false, timing: 'steady' },
  gateway: { follows: 'gateway', proxied: true, timing: 'steady' },
  url: { follows: 'ingress', proxied: true, timing: 'steady' },
  bulk: { follows: 'gateway', proxied: true, timing: 'bursts' },
  aimed: { follows: 'connection', proxied: false, timing: 'back-to-back' },
} as const satisfies Record<string, RouteTraits>;

export type Route = keyof typeof routes;

/** Those that a user can choose among. */
export const steadyRoutes = ['new', 'kept', 'gateway', 'url'] as const satisfies Route[];

/** Whether any of these routes dials a pod by its own address, which a mesh or a NetworkPolicy may forbid. */
export const dialPods = (chosen: readonly Route[]): boolean =>
  chosen.some((route) => ['connection', 'gateway'].includes(routes[route].follows));

export const keepsConnections = ({ route }: { route: Route }): boolean => routes[route].follows === 'connection';

export const isViaGateway = ({ route }: { route: Route }): boolean => routes[route].follows === 'gateway';

export const isViaIngress = ({ route }: { route: Route }): boolean => routes[route].follows === 'ingress';
