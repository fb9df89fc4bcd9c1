import { isIPv6 } from 'node:net';
import type { V1EndpointSlice } from '@kubernetes/client-node';
import type { Endpoint } from '../../../wire/plan.ts';
import { podId } from './pod-state.ts';

/** The ports that the load was planned for, as the pods had them at the start. */
export interface PlannedPorts {
  services: string[];
  main: number | undefined;
  /** By the name of the Service's port, which is empty for a lone one. */
  byName: Map<string, number>;
}

export const serviceOf = ({ metadata }: V1EndpointSlice): string =>
  metadata?.labels?.['kubernetes.io/service-name'] ?? '';

/** The ready endpoints, in the order of their pods. A dual-stack Service lists each pod twice, and the family of `podIp` counts. */
export function readyEndpoints(slices: V1EndpointSlice[], planned: PlannedPorts, podIp = ''): Endpoint[] {
  const ofPods = slices.filter(({ addressType }) => addressType === (isIPv6(podIp) ? 'IPv6' : 'IPv4'));
  const found = (ofPods.length > 0 ? ofPods : slices).flatMap((slice) => {
    const pairs = (slice.ports ?? []).flatMap(({ name = '', port }) => {
      const plannedPort = planned.byName.get(name);
      return plannedPort && port ? [[plannedPort, port] as const] : [];
    });
    // A pod that lacks the port which the Service names is listed, and gets no traffic.
    if (!pairs.some(([port]) => port === planned.main)) return [];
    return (slice.endpoints ?? []).flatMap(({ conditions, targetRef, addresses: [ip] }): Endpoint[] =>
      conditions?.ready !== false && targetRef?.uid && ip
        ? [{ pod: podId(targetRef.uid), ip, ports: Object.fromEntries(pairs) }]
        : [],
    );
  });
  return [...new Map(found.map((endpoint) => [endpoint.pod, endpoint])).values()].toSorted((one, other) =>
    one.pod < other.pod ? -1 : 1,
  );
}
